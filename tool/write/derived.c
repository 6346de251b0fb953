#include "write/derived.h"

#include "analysis/efficiency.h"
#include "profile/plain_sheet.h"
#include "profile/viewer.h"
#include "report/verdict.h"
#include "support/failure.h"

static const struct schema efficiency_schema = {
    .name = "efficiency",
    .count_name = "ranks",
    .columns = {{"load_balance", "fraction", .kind = COLUMN_SUM},
                {"communication", "fraction", .kind = COLUMN_SUM},
                {"parallel", "fraction", .kind = COLUMN_SUM}},
    .column_count = 3,
};

static const struct schema verdict_schema = {
    .name = VERDICT_SHEET,
    .count_name = "ranks",
    .keys = {"finding"},
    .key_count = 1,
    .columns = {{"seconds", "s", .kind = COLUMN_SUM}},
    .column_count = 1,
};

void add_derived_sheets(struct profile *profile)
{
    struct efficiency efficiency;
    if (tbk_profile_efficiency(profile, &efficiency))
        tbk_plain_row(
            profile, tbk_plain_sheet(profile, &efficiency_schema), NULL,
            (double[]){efficiency.load_balance, efficiency.communication, efficiency.parallel});
    struct document texts = {0};
    struct verdict verdict = tbk_verdict(&texts, profile);
    struct sheet *sheet = tbk_plain_sheet(profile, &verdict_schema);
    for (size_t i = 0; i < verdict.count; i++)
        tbk_plain_row(profile, sheet, &verdict.findings[i].sentence, &verdict.findings[i].seconds);
    tbk_document_release(&texts);
    if (profile->failed)
        fail("out of memory");
}

void add_comparable_sheets(struct profile *profile)
{
    EACH_VIEWER(adds_comparable, (profile));
    if (profile->failed)
        fail("out of memory");
}
