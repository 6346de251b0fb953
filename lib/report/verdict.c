#include "report/verdict.h"

#include "report/sentences.h"

enum { OTHER_PLACES_NAMED = 2 };

static const char *other_place(const struct report *report, const struct finding *finding)
{
    struct document *document = report->document;
    const char *where = tbk_where(report, finding);
    if (finding->kind == KIND_STALL)
        where = tbk_document_text(document, " in step %s",
                                  tbk_format(FORMAT_COUNT, finding->step).text);
    return tbk_document_text(
        document, "%s%s%s", tbk_format(FORMAT_SECONDS, finding->seconds).text, where,
        finding->rank != NOT_ONE ? tbk_document_text(document, " on rank %.0f", finding->rank)
                                 : "");
}

/* The largest row is explained, and the next ones are named. */
static const char *text_of(const struct report *report, const struct findings *findings,
                           const struct cause *cause)
{
    struct document *document = report->document;
    const struct finding *largest = cause->largest;
    const char *others = "";
    size_t named = 0;
    for (const struct finding *row = findings->all; row < findings->all + findings->count; row++)
        if (row != largest && row->kind == largest->kind &&
            (row->account || row->step != NOT_ONE) &&
            (named < OTHER_PLACES_NAMED || report->view->unfold))
            others = tbk_document_text(document, "%s%s%s", others,
                                       named++ > 0 ? ", and " : " The total includes ",
                                       other_place(report, row));
    if (largest->detail == DETAIL_WHETHER_WAITING || largest->detail == DETAIL_WHETHER_IDLE_THREADS)
        return tbk_explanation(report, largest);
    const char *where = tbk_where(report, largest);
    bool has_more = largest->seconds < cause->seconds && largest->kind != KIND_STALL;
    return tbk_document_text(document, "%s (%.0f%%): %s%s%s. %s%s%s",
                             tbk_format(FORMAT_SECONDS, cause->seconds).text,
                             100 * cause->seconds / findings->span, tbk_headline(largest),
                             has_more && where[0] != '\0' ? ", most of all" : "", where,
                             tbk_explanation(report, largest), others, named > 0 ? "." : "");
}

static void add_cause(struct verdict *verdict, struct cause cause)
{
    size_t at = verdict->count++;
    for (; at > 0 && verdict->causes[at - 1].seconds < cause.seconds; at--)
        verdict->causes[at] = verdict->causes[at - 1];
    verdict->causes[at] = cause;
}

struct verdict tbk_verdict(const struct report *report)
{
    struct verdict verdict = {.findings = tbk_findings_of(report->profile)};
    const struct findings *findings = verdict.findings;
    report->document->failed |= !findings;
    struct cause causes[FINDING_KINDS] = {{0}};
    for (size_t row = findings ? findings->count : 0; row-- > 0;) {
        struct cause *cause = &causes[findings->all[row].kind];
        bool is_rest = cause->largest && !findings->all[row].account && cause->largest->account;
        *cause = (struct cause){is_rest ? cause->largest : &findings->all[row],
                                cause->seconds + findings->all[row].seconds, NULL};
    }
    for (struct cause *cause = causes; cause < causes + FINDING_KINDS; cause++) {
        if (cause->largest) {
            cause->text = text_of(report, findings, cause);
            add_cause(&verdict, *cause);
        }
    }
    return verdict;
}
