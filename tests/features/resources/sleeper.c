/* Rank 1 sleeps while the others wait for it. */
#include <timebook/mpi.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Barrier(MPI_COMM_WORLD);
    tbk_start_timing();
    for (int step = 0; step < 4; step++) {
        tbk_start();
        if (rank == 1)
            usleep(200000);
        tbk_stop(TBK_OUTPUT);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    return MPI_Finalize();
}
