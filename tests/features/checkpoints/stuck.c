/* A job that hangs: rank 2 stays in an unnamed frame, and the others wait for it, rank 3 by
 * polling. */
#include <mpi.h>
#include <timebook.h>
#include <unistd.h>

__attribute__((always_inline)) static inline void solve(int rank, int step)
{
    tbk_start();
    if (rank == 2 && step == 3)
        pause();
    tbk_stop(TBK_INTEGRATION);
}

int main(void)
{
    alarm(600);
    tbk_start_timing();
    MPI_Init(NULL, NULL);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int step = 0;; step++) {
        TBK_SCOPE("step");
        solve(rank, step);
        TBK_SCOPE("halo");
        MPI_Request request;
        MPI_Ibarrier(MPI_COMM_WORLD, &request);
        for (int is_done = rank != 3; !is_done; usleep(100))
            MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
        MPI_Waitall(1, &request, (MPI_Status[1]){0});
    }
}
