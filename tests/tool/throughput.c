/* A run with known series: throughput FOLDER SCALE. It saves as scenario.c does. Rank r is r + 1
 * times as slow and as long as rank 0, and every rank halves its speed in its second half. */
#include <stdlib.h>
#include <timebook/series.h>

#include "tap_mpi.h"

int main(int argc, char **argv)
{
    tap_mpi_begin();
    int64_t scale = strtol(argv[argc - 1], NULL, 10);
    use_test_clock();
    tbk_set_unit(TBK_INTEGRATION, "cells");
    tbk_declare_value(TBK_INTEGRATION, "iterations", NULL, TBK_AVERAGED);
    tbk_start_timing();
    for (int sample = 0, samples = 64 << rank; sample < samples; sample++) {
        tbk_start();
        pass_time(scale * (rank + 1) * (sample < samples / 2 ? 1 : 2));
        tbk_stop_items(TBK_INTEGRATION, sample % 2 ? 5000000 : 1000000);
        tbk_add_value(TBK_INTEGRATION, "iterations", 3 * rank);
    }
    if (rank == 1)
        tbk_add_sample(tbk_account_named("copy"), 8000, 0.5, 2.0 * (double)scale);
    return save_scenario(argv[argc - 2]);
}
