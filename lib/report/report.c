#include "report/report.h"

#include "report/sections.h"
#include "report/text.h"

static const char *counted(struct document *document, int count, const char *thing)
{
    return tbk_document_text(document, "%s %s%s", tbk_format(FORMAT_COUNT, count).text, thing,
                             count == 1 ? "" : "s");
}

static const char *where_it_ran(const struct report *report)
{
    struct document *document = report->document;
    const struct run *run = &report->profile->run;
    if (run->local)
        return tbk_document_text(document, "rank %d of %d on %s", run->rank, run->world_size,
                                 run->host);
    const char *ranks = counted(document, report->profile->ranks, "rank");
    if (run->hosts == 0)
        return ranks;
    return tbk_document_text(document, "%s on %s%s", ranks,
                             run->hosts >= (int)HOSTS_KEPT ? "about " : "",
                             counted(document, run->hosts, "host"));
}

static void add_title(const struct report *report)
{
    const char *program = report->profile->run.program;
    tbk_document_paragraph(report->document, TONE_TITLE,
                           tbk_document_text(report->document, "timebook: %s%s%s, %s", program,
                                             program[0] ? ", " : "", where_it_ran(report),
                                             tbk_format(FORMAT_SECONDS, report->whole.max).text));
    if (profile_sheet_of(report->profile, &tbk_accounts_schema)->count == 0)
        tbk_document_paragraph(report->document, TONE_PLAIN,
                               "Nothing was recorded: tbk_start_timing was not called, or "
                               "TIMEBOOK_OFF is set.");
}

void tbk_report_build(struct document *document, const struct profile *profile,
                      const struct view *view)
{
    const struct report report = {document, profile, view, tbk_profile_whole(profile)};
    add_title(&report);
    tbk_report_accounts(&report);
    tbk_report_paths(&report);
    tbk_report_threads(&report);
    tbk_report_footer(&report);
    tbk_report_misuse(&report);
}

void tbk_report_text(struct buffer *out, const struct profile *profile, const struct view *view,
                     bool colour)
{
    struct document document = {0};
    tbk_report_build(&document, profile, view);
    tbk_text_render(out, &document, colour);
    tbk_document_release(&document);
}
