/* Two calls of one function. At the first, the others wait for the last rank. */
#include <mpi.h>
#include <unistd.h>

int meet(int rank, int ranks);

int meet(int rank, int ranks)
{
    int sum = 0;
    if (rank == ranks - 1)
        usleep(30000);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); /* the first */
    MPI_Allreduce(&sum, &rank, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); /* the second */
    return rank;
}

#ifndef LIBRARY
int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (volatile int step = 0; step < 10; step++)
        meet(rank, ranks);
    return MPI_Finalize();
}
#endif
