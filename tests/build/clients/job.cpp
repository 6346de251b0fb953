/* The main job, from C++. The last rank alone throws, so a scope that communicated would hang. */
#include <stdexcept>
#ifdef WITHOUT_MPI
#include <timebook.h>
#else
#include <timebook/mpi.h>
#endif

static void take_step(bool fails)
{
    TBK_SCOPE("step");
    if (fails) {
        TBK_SCOPE("failure");
        throw std::runtime_error("diverged");
    }
}

int main()
{
    int rank = 0, ranks = 1, failures = 0;
#ifndef WITHOUT_MPI
    MPI_Init(nullptr, nullptr);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
#endif
    tbk_start_timing();
    for (int step = 0; step < 5; step++) {
        try {
            take_step(rank == ranks - 1);
        } catch (const std::runtime_error &) {
            failures++;
        }
    }
#ifndef WITHOUT_MPI
    tbk_collect(MPI_COMM_WORLD);
    MPI_Finalize();
#endif
    return tbk_print(stdout) || tbk_read(tbk_account_named("failure"), TBK_CALLS) != failures;
}
