/* C++ with OpenMP: Newton's method from many starting points, some of which throw.
 *
 *     mpicxx -fopenmp hybrid.cpp $(pkg-config --cflags --libs timebook) -o hybrid */
#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <timebook/mpi.h>

/* Solves atan(x) = 0, which converges only from |x| < 1.3917. */
static double find_root(double x)
{
    TBK_SCOPE("newton"); /* closed by the return and by the throw alike */
    while (std::fabs(x) > 1e-12) {
        x -= std::atan(x) * (1 + x * x);
        if (std::fabs(x) > 1e6)
            throw std::runtime_error("diverged");
    }
    return x;
}

static int count_failures(int rank, int ranks)
{
    const int points = 20000;
    int failures = 0;
#pragma omp parallel reduction(+ : failures)
    {
        TBK_SCOPE("sweep"); /* threads need no set-up */
#pragma omp for nowait
        for (int point = rank; point < points; point += ranks) {
            try {
                find_root(2.0 * point / points);
            } catch (const std::runtime_error &) {
                failures++;
            }
        }
    }
    return failures;
}

int main(int argc, char **argv)
{
    int provided, rank, ranks;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    tbk_start_timing();

    int own = count_failures(rank, ranks), failures = 0;
    {
        TBK_SCOPE("reduce");
        MPI_Reduce(&own, &failures, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    }
    if (rank == 0)
        std::printf("%d starting points diverged\n", failures);

    tbk_collect(MPI_COMM_WORLD);
    tbk_print(stdout);
    MPI_Finalize();
    return 0;
}
