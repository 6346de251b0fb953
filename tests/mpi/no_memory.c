/* Fails each allocation of each collective call in turn, on one rank at a time. */
#include <timebook/series.h>

#include "failing_memory.h"
#include "tap_mpi.h"

static FILE *nowhere;

static int collect(void)
{
    return tbk_collect(MPI_COMM_WORLD);
}

static int collect_account(void)
{
    tbk_spread spread;
    return tbk_collect_account(MPI_COMM_WORLD, TBK_ASSEMBLE, TBK_SELF, &spread);
}

static int print_ranks(void)
{
    return tbk_print_ranks(MPI_COMM_WORLD, nowhere);
}

static void fail_in_turn(int (*call)(void), const char *what)
{
    int errors = 0, disagreements = 0;
    /* Of 7 ranks: the root, a leaf and an inner node of the tree. */
    for (int victim = 0; victim < ranks && victim < 3; victim++) {
        for (long which = 1;; which++) {
            fail_allocation(rank == victim ? which : 0);
            int status = call();
            int mine[] = {allocation_failed(), status, -status}, most[3];
            MPI_Allreduce(mine, most, 3, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
            disagreements += most[1] != -most[2] || (status != 0 && status != TBK_ERR_MEMORY);
            errors += status != 0;
            if (!most[0])
                break;
        }
    }
    ok(errors > 10 && disagreements == 0 && call() == 0, what);
}

int main(void)
{
    tap_mpi_begin();
    nowhere = fopen("/dev/null", "w");
    use_test_clock();
    tbk_start_timing();
    spend(TBK_ASSEMBLE, 1);
    fail_in_turn(collect, "one rank out of memory is the same error on all: equal rows");
    tbk_start();
    spend(TBK_EXAMINE1 + rank % 4, 1);
    tbk_add_sample(TBK_OUTPUT, 1U << rank, 1, 0);
    fail_in_turn(collect, "different rows");
    fail_in_turn(collect_account, "one account");
    fail_in_turn(print_ranks, "each rank's report");
    fclose(nowhere);
    tap_mpi_end();
    return tap_done();
}
