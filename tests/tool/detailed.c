/* A run with known phases and meters: detailed FOLDER SCALE. It saves as scenario.c does. */
#include <stdlib.h>
#include <timebook/meters.h>
#include <timebook/phases.h>

#include "tap_mpi.h"

static int64_t read_time(void *unused)
{
    (void)unused;
    return -1000 * (int64_t)tbk_now();
}

int main(int argc, char **argv)
{
    tap_mpi_begin();
    int64_t scale = strtol(argv[argc - 1], NULL, 10);
    use_test_clock();
    tbk_add_meter(&(tbk_meter){sizeof(tbk_meter), "heap", "B", .read = read_time});
    tbk_start_timing();
    tbk_set_phase(TBK_PHASE_INIT);
    spend(TBK_ASSEMBLE, 50);
    tbk_set_phase(TBK_PHASE_EVENT);
    for (int call = 1; call <= 3; call++) {
        spend(TBK_ASSEMBLE, call * scale);
        tbk_add_call(TBK_OUTPUT, call + rank, 1000 * (int64_t)call);
    }
    tbk_add_call(TBK_ASSEMBLE, 2.0 * (double)scale, 7 + rank);
    return save_scenario(argv[argc - 2]);
}
