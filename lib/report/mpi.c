/* The verdict, the efficiencies, and the tables of work and MPI. */
#include <stdlib.h>

#include "profile/mpi_sheets.h"
#include "report/sections.h"
#include "report/verdict.h"

static void add_efficiency(const struct report *report)
{
    struct efficiency efficiency;
    if (report->profile->run.local || !tbk_profile_efficiency(report->profile, &efficiency))
        return;
    tbk_document_paragraph(
        report->document, TONE_PLAIN,
        tbk_document_text(report->document,
                          "Parallel efficiency %s = load balance %s x communication efficiency %s.",
                          tbk_format(FORMAT_PERCENT, efficiency.parallel).text,
                          tbk_format(FORMAT_PERCENT, efficiency.load_balance).text,
                          tbk_format(FORMAT_PERCENT, efficiency.communication).text));
}

static bool has_communicated(const struct profile *profile)
{
    const struct sheet *calls = profile_sheet_of(profile, &tbk_mpi_schema);
    for (uint32_t row = 0; row < calls->count; row++)
        if (!tbk_mpi_is_start_up(profile_key(profile, calls, row, 1)))
            return true;
    return false;
}

static void add_caveats(const struct report *report)
{
    struct document *document = report->document;
    const struct sheet *sheet = profile_sheet_of(report->profile, &tbk_mpi_span_schema);
    const struct spread *span = sheet_spread(sheet, 0, SPAN_SECONDS);
    double no_core = sheet_number(sheet, 0, SPAN_NO_CORE);
    if (span->max < 0.99 * report->whole.max)
        tbk_document_paragraph(
            document, TONE_QUIET,
            tbk_document_text(document,
                              "Above, the run is the %s outside MPI_Init and MPI_Finalize.",
                              tbk_format(FORMAT_SECONDS, span->max).text));
    if (report->profile->ranks > 1 && !has_communicated(report->profile))
        tbk_document_paragraph(document, TONE_BAD,
                               "No MPI call was seen between MPI's start and end. If the ranks do "
                               "communicate, their waiting is not known, and shows as work.");
    if (span->sum > 0 && no_core >= 0.1 * span->sum)
        tbk_document_paragraph(document, TONE_BAD,
                               tbk_document_text(document,
                                                 "Ranks had no core for %.0f%% of the run, which "
                                                 "distorts the above: give each its own.",
                                                 100 * no_core / span->sum));
}

static void add_unknown(const struct report *report, double ranks, const char *cause)
{
    if (ranks > 0)
        tbk_document_paragraph(report->document, TONE_BAD,
                               tbk_document_text(report->document,
                                                 "MPI time is not known on %.0f of the ranks: %s",
                                                 ranks, cause));
}

static void add_unknowns(const struct report *report)
{
    const struct profile *profile = report->profile;
    struct unknown_ranks unknown = tbk_profile_unknown_ranks(profile);
    add_unknown(report, unknown.bypassed,
                "the calls pass libtimebook-pmpi by. That happens if it comes after MPI on the "
                "link line, if a language binding takes MPI's functions from a library handle, or "
                "if the program uses sessions and timebook was built with an MPI that has none.");
    add_unknown(report, unknown.on_threads,
                "other threads than the timing thread make the calls. Call tbk_start_timing on the "
                "thread that drives the simulation.");
    add_unknown(report, unknown.untimed,
                "they recorded nothing. TIMEBOOK_OFF is set there, or tbk_start_timing was not "
                "called.");
    if (unknown.bypassed + unknown.on_threads == 0 && profile_sheet_of(profile, &tbk_work_schema) &&
        !tbk_profile_is_split(profile))
        tbk_document_paragraph(
            report->document, TONE_BAD,
            "Only some ranks ran with libtimebook-pmpi, so work and MPI time cover only those.");
}

void tbk_report_verdict(const struct report *report)
{
    const struct profile *profile = report->profile;
    struct document *document = report->document;
    if (report->view->root || report->whole.max <= 0)
        return;
    struct verdict verdict = tbk_verdict(document, profile);
    tbk_document_paragraph(
        document, TONE_PLAIN,
        tbk_document_text(document, "Verdict: %s", tbk_verdict_text(document, &verdict)));
    add_efficiency(report);
    if (tbk_profile_is_split(profile))
        add_caveats(report);
    add_unknowns(report);
}

/* By the sum of one column, falling. Rows pass the filter by either key. */
static struct ranked *rank_by(const struct report *report, const struct sheet *sheet, int column,
                              uint32_t *count)
{
    struct ranked *rows = malloc((sheet->count + 1) * sizeof *rows);
    report->document->failed |= !rows;
    *count = 0;
    for (uint32_t row = 0; rows && row < sheet->count; row++) {
        const char *keys[MAX_KEYS];
        profile_keys(report->profile, sheet, row, keys);
        if (report_shows(report, keys[0]) || report_shows(report, keys[1]))
            rows[(*count)++] = (struct ranked){sheet_spread(sheet, row, column)->sum, keys[0], row};
    }
    if (rows)
        tbk_ranked_sort(rows, *count);
    return rows;
}

enum {
    WORK_MIN,
    WORK_AVG,
    WORK_MAX,
    SLOWEST,
    HOST,
    IMBALANCE,
    MPI_MIN,
    MPI_AVG,
    MPI_MAX,
    MPI_PART,
    WORK_TABLE_COLUMNS
};

static void add_work_row(const struct report *report, struct block *table,
                         const struct sheet *sheet, const struct ranked *ranked)
{
    struct table_row *row = tbk_table_add_row(report->document, table, ranked->name);
    if (!row)
        return;
    const struct spread *work = sheet_spread(sheet, ranked->row, WORK_WORK);
    double mpi = sheet_spread(sheet, ranked->row, WORK_MPI)->sum;
    row->tone = strcmp(ranked->name, WHOLE_NAME) == 0 ? TONE_TITLE : TONE_PLAIN;
    row_put_range(row, WORK_MIN, sheet, ranked->row, WORK_WORK);
    row_put(row, SLOWEST, work->max_rank);
    row_put_text(row, HOST,
                 ((const struct peak *)sheet_cell(sheet, ranked->row, WORK_SLOWEST))->host);
    row_put(row, IMBALANCE, imbalance_of(work, report->profile->ranks));
    if (mpi > 0) {
        row_put_range(row, MPI_MIN, sheet, ranked->row, WORK_MPI);
        row_put(row, MPI_PART, mpi / (mpi + work->sum));
    }
}

static void add_work(const struct report *report, const struct sheet *sheet)
{
    unsigned several = over_ranks(report);
    const char *work = several ? NULL : "work", *mpi = several ? NULL : "MPI";
    const struct table_column columns[WORK_TABLE_COLUMNS] = {
        [WORK_MIN] = {"min", work, FORMAT_SECONDS, several | TRAIT_RANGE},
        [WORK_AVG] = {several ? "work" : "avg", work, FORMAT_SECONDS, 0},
        [WORK_MAX] = {"max", work, FORMAT_SECONDS, several},
        [SLOWEST] = {"slowest", work, FORMAT_RANK, several},
        [HOST] = {"its host", work, FORMAT_TEXT, several | as_extra(report)},
        [IMBALANCE] = {"imbalance", work, FORMAT_SECONDS, several},
        [MPI_MIN] = {"min", mpi, FORMAT_SECONDS, several | as_extra(report) | TRAIT_RANGE},
        [MPI_AVG] = {several ? "MPI" : "avg", mpi, FORMAT_SECONDS, 0},
        [MPI_MAX] = {"max", mpi, FORMAT_SECONDS, several},
        [MPI_PART] = {"of self", mpi, FORMAT_PERCENT, 0},
    };
    struct block head = {.name = "work",
                         .title = "Work and MPI",
                         .text = "Self time, split into work and MPI:",
                         .label_heading = "account",
                         .column_count = WORK_TABLE_COLUMNS};
    struct block *table = tbk_document_table(report->document, &head, columns);
    uint32_t count;
    struct ranked *rows = rank_by(report, sheet, WORK_WORK, &count);
    for (int last = 0; last < 2; last++)
        for (uint32_t i = 0; i < count; i++)
            if ((strcmp(rows[i].name, WHOLE_NAME) == 0) == last)
                add_work_row(report, table, sheet, &rows[i]);
    free(rows);
}

enum {
    FUNCTION,
    RANKS,
    CALLS,
    SECONDS_MIN,
    SECONDS_AVG,
    SECONDS_MAX,
    SHARE,
    BYTES,
    CALL_TABLE_COLUMNS
};

static void add_call_row(const struct report *report, struct block *table,
                         const struct sheet *sheet, const struct ranked *ranked)
{
    struct table_row *row = tbk_table_add_row(report->document, table, ranked->name);
    if (!row)
        return;
    row_put_text(row, FUNCTION, profile_key(report->profile, sheet, ranked->row, 1));
    row_put(row, RANKS, sheet_count(sheet, ranked->row));
    row_put(row, CALLS, sheet_average(sheet, ranked->row, CALL_COUNT));
    row_put_range(row, SECONDS_MIN, sheet, ranked->row, CALL_SECONDS);
    row_put(row, SHARE, report_share(report, ranked->weight));
    if (sheet_spread(sheet, ranked->row, CALL_BYTES)->sum > 0)
        row_put(row, BYTES, sheet_average(sheet, ranked->row, CALL_BYTES));
}

static void add_calls(const struct report *report, const struct sheet *sheet)
{
    enum { ALWAYS_SHOWN = 10 };
    unsigned several = over_ranks(report);
    const struct table_column columns[CALL_TABLE_COLUMNS] = {
        [FUNCTION] = {"function", NULL, FORMAT_TEXT, 0},
        [RANKS] = {"ranks", NULL, FORMAT_COUNT, several | TRAIT_OF_TOTAL},
        [CALLS] = {"calls", NULL, FORMAT_COUNT, 0},
        [SECONDS_MIN] = {"min", NULL, FORMAT_SECONDS, several | TRAIT_RANGE},
        [SECONDS_AVG] = {several ? "time" : "avg", NULL, FORMAT_SECONDS, 0},
        [SECONDS_MAX] = {"max", NULL, FORMAT_SECONDS, several},
        [SHARE] = {"share", NULL, FORMAT_PERCENT, 0},
        [BYTES] = {"bytes", NULL, FORMAT_BYTES, 0},
    };
    struct block head = {.name = "mpi",
                         .title = "MPI calls",
                         .text = "MPI calls, per rank:",
                         .label_heading = "account",
                         .total = report->profile->ranks,
                         .column_count = CALL_TABLE_COLUMNS};
    struct block *table = tbk_document_table(report->document, &head, columns);
    uint32_t count, small = 0;
    double small_seconds = 0;
    struct ranked *rows = rank_by(report, sheet, CALL_SECONDS, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (i < ALWAYS_SHOWN ||
            !report_folds(report, sheet_spread(sheet, rows[i].row, CALL_SECONDS))) {
            add_call_row(report, table, sheet, &rows[i]);
        } else {
            small++;
            small_seconds += rows[i].weight;
        }
    }
    free(rows);
    if (small > 0)
        tbk_report_folded(report, table, small, small_seconds, SECONDS_AVG, SHARE);
}

void tbk_report_mpi(const struct report *report)
{
    if (profile_sheet_of(report->profile, &tbk_work_schema))
        add_work(report, profile_sheet_of(report->profile, &tbk_work_schema));
    if (profile_sheet_of(report->profile, &tbk_mpi_schema))
        add_calls(report, profile_sheet_of(report->profile, &tbk_mpi_schema));
}
