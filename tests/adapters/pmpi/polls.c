/* Polls that find nothing are counted exactly, although only some are timed. On the real clock. */
#include <math.h>
#include <unistd.h>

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

static void sleep_in_call(MPI_Comm *comm, int *code, ...)
{
    (void)comm, (void)code;
    usleep(100000);
}

static void sleeping(void)
{
    MPI_Errhandler handler;
    int found;
    MPI_Comm_create_errhandler(sleep_in_call, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
    MPI_Errhandler_free(&handler);
    tbk_reset();
    tbk_start();
    for (int i = 0; i < 20; i++) {
        MPI_Iprobe(0, 8, MPI_COMM_SELF, &found, MPI_STATUS_IGNORE);
        usleep(10000);
    }
    MPI_Iprobe(0, 8, MPI_COMM_SELF, &found, MPI_STATUS_IGNORE);
    tbk_lap(TBK_ASSEMBLE);
    MPI_Send(&found, 1, MPI_INT, 12345, 0, MPI_COMM_SELF);
    tbk_lap(TBK_EXAMINE1);
    usleep(100000);
    tbk_stop(TBK_OUTPUT);
    load_books();
    double blocked = figure(keyed_row("resources", "OUTPUT", NULL, NULL), "blocked", "sum");
    if (isnan(blocked)) {
        tap_skip("sleeping between polls is waiting", "this kernel has no counters");
        return;
    }
    ok(figure(mpi_row("ASSEMBLE", NULL), "mpi", "sum") > 0.15 &&
           figure(keyed_row("resources", "ASSEMBLE", NULL, NULL), "blocked", "sum") < 0.03,
       "sleeping between polls is waiting");
    ok(blocked > 0.09 &&
           figure(keyed_row("resources", "EXAMINE1", NULL, NULL), "blocked", "sum") < 0.01,
       "a sleep is blocked time only outside MPI");
}

int main(void)
{
    tbk_start_timing();
    tap_mpi_begin();
    counts();
    sleeping();
    tap_mpi_end();
    return tap_done();
}
