/* Polls that find nothing are counted exactly, although only some are timed. On the real clock. */
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/calls/polls.h"
#include "tap_mpi.h"

static double calls_of(const char *account, const char *function)
{
    return figure(mpi_row(account, function), "calls", "min");
}

static void counts(void)
{
    int polls = ranks > 2 ? 10000 : 100000; /* ranks that share a core give way at each */
    MPI_Request request;
    int value, found = 0, done, index;
    tbk_reset();
    MPI_Irecv(&value, 1, MPI_INT, 0, 7, MPI_COMM_SELF, &request);
    tbk_start();
    for (int i = 0; i < polls; i++)
        MPI_Test(&request, &found, MPI_STATUS_IGNORE);
    tbk_lap(TBK_ASSEMBLE);
    for (int i = 0; i < polls; i++) {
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
    is(calls_of("ASSEMBLE", "MPI_Test"), polls, "every poll is counted");
    ok(calls_of("OUTPUT", "MPI_Iprobe") == polls && calls_of("OUTPUT", "MPI_Testsome") == polls &&
           calls_of("OUTPUT", "MPI_Test") == last,
       "also where several functions take turns, and the one that finds something");
    is(calls_of("EXAMINE1", "MPI_Iprobe"), polls / 1000.0, "each in its own frame");
    double polling = figure(mpi_row("ASSEMBLE", "MPI_Test"), "seconds", "sum");
    ok(polling > 0 && polling <= figure(row_named("accounts", "ASSEMBLE"), "self", "sum") * 1.5,
       "their time is estimated");
}

enum { POLLS_PER_LOOP = 2000, LOOPS = 2 * POLLING_SITES };

/* A macro, so that each use is a site of its own. */
#define POLL_FOR_TAG(tag)                                    \
    for (int poll = 0, found; poll < POLLS_PER_LOOP; poll++) \
    MPI_Iprobe(0, tag, MPI_COMM_SELF, &found, MPI_STATUS_IGNORE)

static double share_untimed(bool at_one_site)
{
    tbk_reset();
    if (at_one_site) {
        for (int loop = 0; loop < LOOPS; loop++)
            POLL_FOR_TAG(loop);
    } else {
        POLL_FOR_TAG(1);
        POLL_FOR_TAG(2);
        POLL_FOR_TAG(3);
        POLL_FOR_TAG(4);
        POLL_FOR_TAG(5);
        POLL_FOR_TAG(6);
        POLL_FOR_TAG(7);
        POLL_FOR_TAG(8);
    }
    return (double)caller_of(&tbk_private_thread_stack->ledger)->untimed / (LOOPS * POLLS_PER_LOOP);
}

/* The best of many tries, since a pause has all polls timed. Polls are close by the cost of a clock
 * read, so with a dear clock they are close however slow this MPI is. */
static double best_share_untimed(bool at_one_site)
{
    POLL_FOR_TAG(0);
    struct caller *caller = caller_of(&tbk_private_thread_stack->ledger);
    uint64_t read_cost = caller->read_cost;
    double best = 0;
    for (int try = 0; try < 20; try++) {
        caller->read_cost = 20 * read_cost;
        best = fmax(best, share_untimed(at_one_site));
    }
    caller->read_cost = read_cost;
    return best;
}

/* Ranks that share a core pause too often. tests/os/clock.c checks the choice of the clock. */
static void untimed_polls(void)
{
    if (ranks > 1)
        return;
    if (strstr(printed(tbk_print_local), "Clock: clock_gettime")) {
        tap_skip("untimed polls", "this machine has no counter to use as the clock");
        return;
    }
    ok(best_share_untimed(true) > 0.95, "few polls of a tight loop are timed");
    ok(best_share_untimed(false) > 0.6, "a loop that has ended leaves its place to the next");
}

/* A checkpoint shuts the stack, and must then learn that the rank is polling. */
static void after_snapshot(void)
{
    struct caller *caller = caller_of(&tbk_private_thread_stack->ledger);
    bool is_timed = true;
    for (int poll = 0, found; poll < 3000; poll++) {
        uint64_t timed_at = caller->in_vain_until;
        if (poll % 100 == 99)
            stack_shut(tbk_private_thread_stack);
        MPI_Iprobe(0, 8, MPI_COMM_SELF, &found, MPI_STATUS_IGNORE);
        is_timed &= poll % 100 != 99 || caller->in_vain_until != timed_at;
    }
    ok(is_timed, "the first poll after a snapshot is timed");
}

/* Most of these frames close without a lock: they are short, and lie too deep to be steps. */
static void in_many_frames(void)
{
    enum { TURNS = 1000, POLLS = 10, DEPTH = 5 };
    tbk_reset();
    usleep(50000); /* after which slices of time are long */
    for (int depth = 0; depth < DEPTH; depth++)
        tbk_start();
    for (int turn = 0; turn < TURNS; turn++) {
        tbk_start();
        for (int poll = 0, found; poll < POLLS; poll++)
            MPI_Iprobe(0, 8, MPI_COMM_SELF, &found, MPI_STATUS_IGNORE);
        tbk_stop(TBK_ASSEMBLE);
    }
    for (int depth = 0; depth < DEPTH; depth++)
        tbk_stop(TBK_OUTPUT);
    load_books();
    is(calls_of("ASSEMBLE", "MPI_Iprobe"), TURNS * POLLS,
       "a frame gets its last polls as it closes");
}

static void *save_local(void *path)
{
    tbk_save_local(path);
    return NULL;
}

/* Untimed polls are charged only later, which a checkpoint must not wait for. */
static void seen_from_outside(void)
{
    pthread_t saver;
    char *path = strdup(scratch_path("polls.json"));
    tbk_reset();
    POLL_FOR_TAG(0);
    pthread_create(&saver, NULL, save_local, path);
    pthread_join(saver, NULL);
    json_t *saved = json_load_file(path, 0, NULL);
    is(figure(json_array_get(json_object_get(saved, "mpi"), 0), "calls", "sum"), POLLS_PER_LOOP,
       "another thread's snapshot has the latest polls");
    json_decref(saved);
    free(path);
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
    if (access("/proc/thread-self/schedstat", R_OK) != 0) {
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
    untimed_polls();
    counts();
    after_snapshot();
    in_many_frames();
    seen_from_outside();
    sleeping();
    tap_mpi_end();
    return tap_done();
}
