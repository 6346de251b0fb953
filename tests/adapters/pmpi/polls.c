/* Polls that find nothing are counted exactly, although only some are timed. On the real clock. */
#include "tap_mpi.h"

enum { POLLS = 100000 };

static double calls_of(const char *account, const char *function)
{
    return figure(mpi_row(account, function), "calls", "min");
}

static void counts(void)
{
    MPI_Request request;
    int value, found = 0, done, index;
    tbk_reset();
    MPI_Irecv(&value, 1, MPI_INT, 0, 7, MPI_COMM_SELF, &request);
    tbk_start();
    for (int i = 0; i < POLLS; i++)
        MPI_Test(&request, &found, MPI_STATUS_IGNORE);
    tbk_lap(TBK_ASSEMBLE);
    for (int i = 0; i < POLLS; i++) {
        MPI_Iprobe(0, 8, MPI_COMM_SELF, &found, MPI_STATUS_IGNORE);
        MPI_Testsome(1, &request, &done, &index, (MPI_Status[1]){0});
        if (i % 1000 != 0)
            continue;
        tbk_start();
        MPI_Iprobe(0, 8, MPI_COMM_SELF, &found, MPI_STATUS_IGNORE);
        tbk_stop(TBK_EXAMINE1);
    }
    MPI_Send(&index, 1, MPI_INT, 0, 7, MPI_COMM_SELF);
    int last = 0;
    for (; !found; last++)
        MPI_Test(&request, &found, MPI_STATUS_IGNORE);
    tbk_stop(TBK_OUTPUT);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    load_books();
    is(calls_of("ASSEMBLE", "MPI_Test"), POLLS, "every poll is counted");
    ok(calls_of("OUTPUT", "MPI_Iprobe") == POLLS && calls_of("OUTPUT", "MPI_Testsome") == POLLS &&
           calls_of("OUTPUT", "MPI_Test") == last,
       "also where several functions take turns, and the one that finds something");
    is(calls_of("EXAMINE1", "MPI_Iprobe"), POLLS / 1000.0, "each in its own frame");
    double polling = figure(mpi_row("ASSEMBLE", "MPI_Test"), "seconds", "sum");
    ok(polling > 0 && polling <= figure(row_named("accounts", "ASSEMBLE"), "self", "sum") * 1.5,
       "their time is estimated");
}

int main(void)
{
    tbk_start_timing();
    tap_mpi_begin();
    counts();
    tap_mpi_end();
    return tap_done();
}
