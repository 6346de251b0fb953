#include <math.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "books.h"
#include "resident.h"

enum { A = TBK_ASSEMBLE, B = TBK_OUTPUT, C = TBK_EXAMINE1, WORKERS = 3 };

/* Each thread's clock is its own, so that figures are exact however threads interleave. */
static _Thread_local uint64_t own_ticks;
static _Atomic bool finish;
static pthread_barrier_t meeting;

static uint64_t own_clock(void)
{
    return own_ticks;
}

static void work(tbk_account account, uint64_t ticks)
{
    tbk_start();
    own_ticks += ticks;
    tbk_stop(account);
}

static void run_thread(void *(*body)(void *), void *argument)
{
    pthread_t thread;
    pthread_create(&thread, NULL, body, argument);
    pthread_join(thread, NULL);
}

static void *work_once(void *ticks)
{
    work(A, *(uint64_t *)ticks);
    *(uint64_t *)ticks = (uint64_t)(tbk_read(A, TBK_SELF) + tbk_read(TBK_WHOLE, TBK_SELF));
    return NULL;
}

static void ended_threads(void)
{
    uint64_t first = 2, second = 6;
    work(A, 1);
    work(B, 10);
    run_thread(work_once, &first);
    run_thread(work_once, &second);
    ok(first == 2 && second == 6 && tbk_read(A, TBK_SELF) == 1, "a thread reads its own figures");
    load_books();
    json_t *row = row_named("threads", "ASSEMBLE");
    ok(field(row, "threads") == 3 && figure(row, "self", "min") == 1 &&
           figure(row, "self", "max") == 6,
       "figures outlive their threads, and the timing thread joins them");
    is(figure(row, "self", "stddev"), sqrt(14.0 / 3), "with their deviation");
    ok(!row_named("threads", "OUTPUT") &&
           figure(row_named("accounts", "WHOLE"), "self", "sum") == 11 && books_balance(),
       "other threads add nothing to the accounts");
}

static void *leave_frames_open(void *unused)
{
    tbk_start_as(B);
    own_ticks += 5;
    pthread_exit(unused);
}

static void careless_thread(void)
{
    tbk_reset();
    run_thread(leave_frames_open, NULL);
    load_books();
    ok(figure(row_named("threads", "OUTPUT"), "self", "sum") == 5 &&
           misuse("missed stop", "OUTPUT") == 1,
       "a frame that a thread leaves open is closed and reported");
    ok(!row_named("threads", "ASSEMBLE"), "a reset clears ended threads");
}

static void churn(void)
{
    enum { THREADS = 5000 };
    tbk_reset();
    double before = peak_megabytes();
    for (int i = 0; i < THREADS; i++)
        run_thread(work_once, &(uint64_t){3});
    grew_less_than(1, before, "ended threads take no memory");
    load_books();
    is(field(row_named("threads", "ASSEMBLE"), "threads"), THREADS, "and all are counted");
}

static void *work_between_meetings(void *unused)
{
    work(C, 1);
    tbk_start_as(B);
    pthread_barrier_wait(&meeting);
    pthread_barrier_wait(&meeting);
    tbk_stop(B);
    work(A, 2);
    return unused;
}

static void reset_of_a_live_thread(void)
{
    pthread_t thread;
    pthread_barrier_init(&meeting, NULL, 2);
    tbk_reset();
    pthread_create(&thread, NULL, work_between_meetings, NULL);
    pthread_barrier_wait(&meeting);
    load_books();
    ok(row_named("threads", "EXAMINE1") && field(row_named("threads", "OUTPUT"), "open") == 1,
       "a waiting thread's figures and open frames are seen");
    tbk_reset();
    load_books();
    ok(!row_named("threads", "EXAMINE1") && row_named("threads", "OUTPUT"),
       "a reset covers it at once");
    pthread_barrier_wait(&meeting);
    pthread_join(thread, NULL);
    load_books();
    ok(!row_named("threads", "EXAMINE1") &&
           figure(row_named("threads", "OUTPUT"), "calls", "sum") == 1,
       "and it follows");
}

/* The reader's clock stands at 0, so open frames end at the worker's last call. */
static void *record_steadily(void *turns)
{
    while (!finish) {
        tbk_start();
        for (int i = 0; i < 700; i++)
            work(i % 3 ? A : B, i % 3 ? 3 : 5);
        tbk_stop(C);
        ++*(double *)turns;
    }
    return NULL;
}

static bool is_consistent(const char *name, double ticks_per_call)
{
    json_t *row = row_named("threads", name);
    return !row || (figure(row, "self", "sum") == ticks_per_call * figure(row, "calls", "sum") &&
                    figure(row, "inclusive", "sum") == figure(row, "self", "sum"));
}

static bool child_reports(void)
{
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        work(TBK_EXAMINE2, 1);
        _exit(printed(tbk_print_local)[0] == 't' && tbk_account_named("child") != TBK_NONE ? 0 : 1);
    }
    int status;
    return waitpid(child, &status, 0) == child && status == 0;
}

static void reports_while_recording(void)
{
    tbk_reset();
    pthread_t threads[WORKERS];
    double turns[WORKERS] = {0};
    for (int i = 0; i < WORKERS; i++)
        pthread_create(&threads[i], NULL, record_steadily, &turns[i]);
    int consistent = 0, forked = 0;
    for (int i = 0; i < 200; i++)
        consistent += load_books() && json_is_false(sheet("incomplete")) &&
                      is_consistent("ASSEMBLE", 3) && is_consistent("OUTPUT", 5);
    for (int i = 0; i < 20; i++)
        forked += child_reports();
    finish = true;
    for (int i = 0; i < WORKERS; i++)
        pthread_join(threads[i], NULL);
    is(consistent, 200, "reports taken while threads record are never torn");
    is(forked, 20, "a child that is forked meanwhile can record and report");
    load_books();
    is(figure(row_named("threads", "OUTPUT"), "calls", "sum"),
       234 * (turns[0] + turns[1] + turns[2]), "and no call is lost");
}

static void *report_for_ever(void *stream)
{
    for (;;) {
        tbk_print_local(stream);
        pthread_testcancel();
    }
    return NULL;
}

static void cancelled_reporter(void)
{
    FILE *nowhere = fopen("/dev/null", "w");
    for (int round = 0; round < 50; round++) {
        pthread_t thread;
        pthread_create(&thread, NULL, report_for_ever, nowhere);
        for (int i = 0; i < 1000; i++)
            work(A, 1);
        pthread_cancel(thread);
        pthread_join(thread, NULL);
    }
    ok(ftrylockfile(nowhere) == 0 && tbk_print(nowhere) == 0,
       "a thread that is cancelled in a report leaves no lock held");
    funlockfile(nowhere);
    fclose(nowhere);
}

int main(void)
{
    tbk_set_clock(own_clock, 1);
    tbk_start_timing();
    ended_threads();
    careless_thread();
    churn();
    reset_of_a_live_thread();
    own_ticks = 0;
    reports_while_recording();
    cancelled_reporter();
    return tap_done();
}
