#include <timebook/mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    tbk_start_timing();
    tbk_account exchange = tbk_account_named("exchange");

    double sum = 0, total = 0;
    for (int step = 0; step < 100; step++) {
        tbk_start();
        for (int i = 1; i <= 1000000 * (rank + 1); i++) /* higher ranks work more */
            sum += 1.0 / i;
        tbk_stop(TBK_INTEGRATION);

        tbk_start();
        MPI_Allreduce(&sum, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        tbk_stop(exchange);
    }

    tbk_collect(MPI_COMM_WORLD); /* on every rank */
    tbk_print(stdout);           /* only rank 0 writes */
    MPI_Finalize();
    return 0;
}
