#include "derived.h"

#include "command.h"
#include "profile/mpi_sheets.h"
#include "report/verdict.h"

static const struct schema efficiency_schema = {
    .name = "efficiency",
    .count_name = "ranks",
    .columns = {{"load_balance", "fraction", COLUMN_SUM, false},
                {"communication", "fraction", COLUMN_SUM, false},
                {"parallel", "fraction", COLUMN_SUM, false}},
    .column_count = 3,
};

static const struct schema verdict_schema = {
    .name = VERDICT_SHEET,
    .count_name = "ranks",
    .keys = {"finding"},
    .key_count = 1,
    .columns = {{"seconds", "s", COLUMN_SUM, false}},
    .column_count = 1,
};

/* NULL if the file has a sheet of that name, or no room for another. */
static struct sheet *new_sheet(struct profile *profile, const struct schema *schema)
{
    bool is_free = !profile_sheet_of(profile, schema) && profile->sheet_count < MAX_SHEETS;
    return is_free ? must(tbk_profile_sheet(profile, schema)) : NULL;
}

static void add_row(struct profile *profile, struct sheet *sheet, const char *key,
                    const double *values)
{
    if (!sheet)
        return;
    double *row = must(tbk_profile_row(profile, sheet, NO_ROW, &key).values);
    row[0] = profile->ranks;
    memcpy(row + 1, values, sheet->schema.column_count * sizeof *values);
}

void add_derived_sheets(struct profile *profile)
{
    struct efficiency efficiency;
    if (tbk_profile_efficiency(profile, &efficiency))
        add_row(profile, new_sheet(profile, &efficiency_schema), NULL,
                (double[]){efficiency.load_balance, efficiency.communication, efficiency.parallel});
    struct document texts = {0};
    struct verdict verdict = tbk_verdict(&texts, profile);
    struct sheet *sheet = new_sheet(profile, &verdict_schema);
    for (size_t i = 0; i < verdict.count; i++)
        add_row(profile, sheet, verdict.findings[i].sentence, &verdict.findings[i].seconds);
    tbk_document_release(&texts);
}
