/* Tables from sheets: the order of their rows, their cells, and the folding of small ones. */
#include <stdlib.h>

#include "explain/document/words.h"

static int heavier_first(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    int by_name = strcmp(a->name, b->name);
    return by_name != 0 ? by_name : (a->row > b->row) - (a->row < b->row);
}

static void sort_by_comparing(struct ranked *rows, size_t count)
{
    size_t sorted = 1;
    while (sorted < count && heavier_first(&rows[sorted - 1], &rows[sorted]) < 0)
        sorted++;
    if (sorted < count)
        qsort(rows, count, sizeof *rows, heavier_first);
}

/* The weight's bits, as a number that rises as the weight falls. */
static uint64_t place_of(const struct ranked *row)
{
    uint64_t bits;
    memcpy(&bits, &(double){row->weight + 0.0}, sizeof bits);
    return bits >> 63 ? bits : ~bits ^ UINT64_C(1) << 63;
}

static void sort_by_byte(struct ranked *to, const struct ranked *from, size_t count, int shift)
{
    uint32_t starts[257] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(place_of(&from[i]) >> shift & 255) + 1]++;
    for (size_t byte = 1; byte < 256; byte++)
        starts[byte] += starts[byte - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[place_of(&from[i]) >> shift & 255]++] = from[i];
}

/* Sorts rows whose places differ only in so many lower bits, 32 bits at a time. */
// NOLINTNEXTLINE(misc-no-recursion): twice at most
static void sort_by_bits(struct ranked *rows, struct ranked *spare, size_t count, int bits)
{
    enum { FEW = 64 };
    if (count <= FEW || bits == 0 || !spare) {
        sort_by_comparing(rows, count);
        return;
    }
    int rest = bits - 32;
    for (int shift = rest; shift < bits; shift += 16) {
        sort_by_byte(spare, rows, count, shift);
        sort_by_byte(rows, spare, count, shift + 8);
    }
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && place_of(&rows[end]) >> rest == place_of(&rows[first]) >> rest)
            end++;
        sort_by_bits(rows + first, spare, end - first, rest);
    }
}

/* A radix sort leaves only rows of one weight to be compared. */
void tbk_ranked_sort(struct ranked *rows, size_t count)
{
    struct ranked *spare = calloc(count + 1, sizeof *spare);
    sort_by_bits(rows, spare, count, 64);
    free(spare);
}

struct ranked *tbk_report_rank_rows(const struct report *report, const struct sheet *sheet,
                                    row_weight *weight_of, uint32_t *count)
{
    struct ranked *rows = SCRATCH(struct ranked, sheet->count);
    *count = 0;
    for (uint32_t row = 0; rows && row < sheet->count; row++) {
        const char *name = profile_key(report->profile, sheet, row, 0);
        if (report_shows(report, name))
            rows[(*count)++] = (struct ranked){weight_of(report, sheet, row), name, row};
    }
    tbk_ranked_sort(rows, *count);
    return rows;
}

struct ranked *tbk_report_rank_by(const struct report *report, const struct sheet *sheet,
                                  int column, uint32_t *count)
{
    struct ranked *rows = SCRATCH(struct ranked, sheet->count);
    *count = 0;
    for (uint32_t row = 0; rows && row < sheet->count; row++) {
        const char **keys = KEYS_AT(report->profile, sheet, row);
        bool is_shown = false;
        for (uint32_t key = 0; key < sheet->schema.key_count; key++)
            is_shown |= report_shows(report, keys[key]);
        if (is_shown)
            rows[(*count)++] = (struct ranked){sheet_spread(sheet, row, column)->sum, keys[0], row};
    }
    tbk_ranked_sort(rows, *count);
    return rows;
}

bool *tbk_report_wanted(const struct report *report, const struct sheet *tree)
{
    bool *wanted = SCRATCH(bool, tree->count);
    for (uint32_t row = tree->count; wanted && row-- > 0;) {
        wanted[row] |= report_shows(report, profile_key(report->profile, tree, row, 0));
        if (wanted[row] && tree->keys[row].parent != NO_ROW)
            wanted[tree->keys[row].parent] = true;
    }
    return wanted;
}

struct block *tbk_report_table(const struct report *report, struct block head,
                               const struct table_column *columns)
{
    for (uint32_t column = 0; column < head.column_count; column++)
        if (columns[column].traits & TRAIT_OF_TOTAL)
            head.total = report->profile->ranks;
    return tbk_document_table(report->document, &head, columns);
}

/* NAN for a blank. */
static double figure_in(const struct report *report, const struct table_column *column,
                        const struct sheet *sheet, uint32_t index)
{
    bool keeps_zero = !(column->traits & TRAIT_IF_ANY);
    if (column->part == ROW_COUNT)
        return sheet_count(sheet, index);
    if (column->part == CELL_NUMBER)
        return keeps_zero || sheet_number(sheet, index, column->of) > 0
                   ? sheet_number(sheet, index, column->of)
                   : NAN;
    const struct spread *spread = sheet_spread(sheet, index, column->of);
    const double figures[] = {[SPREAD_MIN] = spread->min,
                              [SPREAD_AVG] = sheet_average(sheet, index, column->of),
                              [SPREAD_MAX] = spread->max,
                              [SPREAD_MIN_RANK] = spread->min_rank,
                              [SPREAD_MAX_RANK] = spread->max_rank,
                              [SPREAD_SHARE] = report_share(report, spread->sum)};
    return keeps_zero || spread->sum > 0 ? figures[column->part] : NAN;
}

struct table_row *tbk_report_row(const struct report *report, struct block *table,
                                 const char *label, const struct sheet *sheet, uint32_t index,
                                 const double *given)
{
    struct table_row *row = tbk_table_add_row(report->document, table, label);
    for (uint32_t at = 0; row && at < table->column_count; at++) {
        const struct table_column *column = &table->columns[at];
        if (column->part == ROW_KEY) {
            const char *key = profile_key(report->profile, sheet, index, (uint32_t)column->of);
            if (key[0] != '\0' || !(column->traits & TRAIT_IF_ANY))
                row_put_text(row, at, key);
        } else if (column->part == PEAK_HOST) {
            row_put_text(row, at,
                         ((const struct peak *)sheet_cell(sheet, index, column->of))->host);
        } else if (column->part != BY_HAND) {
            double figure =
                column->part == GIVEN ? given[column->of] : figure_in(report, column, sheet, index);
            if (!isnan(figure))
                row_put(row, at, figure);
        }
    }
    return row;
}

struct table_row *tbk_report_folded(const struct report *report, struct block *table,
                                    uint32_t count, double seconds, uint32_t depth)
{
    const char *label = TEXT("(%s small%s row%s)", COUNT(count),
                             table && table->may_shrink ? "er" : "", count == 1 ? "" : "s");
    struct table_row *row = tbk_table_add_row(report->document, table, label);
    if (!row)
        return NULL;
    uint32_t least = 0, share = 0;
    while (!(table->columns[least].traits & TRAIT_RANGE))
        least++;
    while (table->columns[share].format != FORMAT_PERCENT)
        share++;
    row->tone = TONE_QUIET;
    row->depth = depth;
    row_put(row, least + 1, seconds / report->profile->ranks);
    row_put(row, share, report_share(report, seconds));
    return row;
}

const char *tbk_counted(struct document *document, double count, const char *thing)
{
    return tbk_document_text(document, "%s %s%s", COUNT(count), thing, count == 1 ? "" : "s");
}

bool tbk_report_omits_accounts(const struct report *report)
{
    return report_is_brief(report) && report->profile->sheet_count > CORE_SHEETS &&
           !tbk_profile_has_accounts(report->profile);
}
