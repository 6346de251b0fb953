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
                {"parallel", "fraction", .kind = COLUMN_SUM},
                {"openmp_serial", "fraction", .kind = COLUMN_SUM},
                {"openmp_balance", "fraction", .kind = COLUMN_SUM},
                {"openmp", "fraction", .kind = COLUMN_SUM},
                {"hybrid", "fraction", .kind = COLUMN_SUM}},
    .column_count = 7,
};

enum { EFFICIENCIES_OF_MPI = 3 };

static const struct schema verdict_schema = {
    .name = VERDICT_SHEET,
    .count_name = "ranks",
    .keys = {"finding"},
    .key_count = 1,
    .columns = {{"seconds", "s", .kind = COLUMN_SUM}},
    .column_count = 1,
};

static void add_efficiency(struct profile *profile)
{
    struct efficiency efficiency = {0};
    if (!tbk_profile_efficiency(profile, &efficiency))
        return;
    struct schema schema = efficiency_schema;
    schema.column_count = efficiency.is_hybrid ? schema.column_count : EFFICIENCIES_OF_MPI;
    tbk_plain_row(profile, tbk_plain_sheet(profile, &schema), NULL,
                  (double[]){efficiency.load_balance, efficiency.communication, efficiency.parallel,
                             efficiency.openmp.serial, efficiency.openmp.balance,
                             efficiency.openmp.parallel, efficiency.hybrid});
}

void add_derived_sheets(struct profile *profile)
{
    add_efficiency(profile);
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
