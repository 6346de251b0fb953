/* A coupled code: each solver keeps a book of its own and reports on its own ranks, while the
 * application's frames run on around it. */
#include <timebook/books.h>
#include <timebook/mpi.h>

struct solver {
    MPI_Comm comm;
    tbk_book *book;
};

static void advance(const struct solver *solver)
{
    tbk_book *callers;
    tbk_use_book(solver->book, &callers);
    tbk_start_timing();
    tbk_start();
    double sum = 0;
    for (int i = 1; i <= 500000; i++)
        sum += 1.0 / i;
    tbk_lap(TBK_INTEGRATION);
    double total;
    MPI_Allreduce(&sum, &total, 1, MPI_DOUBLE, MPI_SUM, solver->comm);
    tbk_stop(tbk_account_named("residual"));
    tbk_stop_timing(); /* its WHOLE is the time spent in here */
    tbk_use_book(callers, NULL);
}

static void finish(struct solver *solver)
{
    tbk_book *callers;
    tbk_use_book(solver->book, &callers);
    tbk_collect(solver->comm);
    tbk_print(stdout);
    tbk_use_book(callers, NULL);
    tbk_book_destroy(solver->book);
    MPI_Comm_free(&solver->comm);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    struct solver solver = {.book = tbk_book_create(rank % 2 ? "ocean" : "air")};
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, 0, &solver.comm);

    tbk_start_timing();
    for (int step = 0; step < 20; step++) {
        tbk_start();
        advance(&solver);
        tbk_lap(tbk_account_named("solvers"));
        MPI_Barrier(MPI_COMM_WORLD);
        tbk_stop(tbk_account_named("coupling"));
    }
    finish(&solver);
    tbk_collect(MPI_COMM_WORLD);
    tbk_print(stdout);
    MPI_Finalize();
    return 0;
}
