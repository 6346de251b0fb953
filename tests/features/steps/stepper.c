/* Steps of known lengths, on a clock of its own: stepper FOLDER STEPS [hang]
 * The slow rank changes with each step. With `hang`, rank 1 is 10 steps ahead, and all then sleep.
 */
#include <stdlib.h>
#include <timebook/steps.h>
#include <unistd.h>

#include "tap_mpi.h"

int main(int argc, char **argv)
{
    use_test_clock();
    tap_mpi_begin();
    tbk_start_timing();
    long steps = strtol(argv[2], NULL, 10) + (argc > 3 && rank == 1 ? 10 : 0);
    for (long step = 0; step < steps; step++) {
        spend(TBK_ASSEMBLE, step % ranks == rank ? 30 : 10);
        spend(TBK_OUTPUT,
              (step == 70 && rank == 1) || (step == 71 && rank == 0 && getenv("BOTH_STALL")) ? 500
                                                                                             : 1);
        if (!getenv("TIMEBOOK_STEP"))
            tbk_step();
    }
    if (argc > 3) {
        sleep(1);
        MPI_Barrier(MPI_COMM_WORLD);
        MPI_Finalize();
        _exit(0);
    }
    return save_scenario(argv[1]);
}
