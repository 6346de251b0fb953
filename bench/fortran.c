/* What a start and a stop cost from Fortran. */
#include <timebook.h>

#include "measure.h"

#define TARGET 1.30

void fortran_flat(int pairs);
void fortran_checked(int pairs);
void fortran_nested(int pairs);

int main(void)
{
    struct pair_case cases[] = {
        {"one account", fortran_flat, PAIRS_PER_BATCH, .target = TARGET},
        {"one account, named, with ierr", fortran_checked, PAIRS_PER_BATCH, .target = TARGET},
        {"depth 10", fortran_nested, PAIRS_PER_BATCH, .target = TARGET},
    };
    tbk_start_timing();
    printf(" From Fortran\n");
    bench_pairs(cases, sizeof cases / sizeof *cases);
    return 0;
}
