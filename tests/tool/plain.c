/* An MPI program that knows nothing of timebook: plain STATUS [COMMAND] */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank, sum = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < 7; i++)
        MPI_Allreduce(&(int){rank + 1}, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        printf("sum %d\n", sum);
    fflush(stdout);
    int failed = chdir("/") != 0 || (argc > 2 && system(argv[2]) != 0);
    MPI_Finalize();
    return failed ? 99 : (int)strtol(argv[1], NULL, 10);
}
