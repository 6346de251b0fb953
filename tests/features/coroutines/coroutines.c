#include <pthread.h>
#include <timebook/coroutines.h>
#include <timebook/meters.h>
#include <timebook/phases.h>

#include "books.h"
#include "resident.h"

enum { A = TBK_ASSEMBLE, B = TBK_OUTPUT, C = TBK_EXAMINE1 };

static int64_t read_time(void *unused)
{
    (void)unused;
    return (int64_t)tbk_now();
}

static double self_of(const char *name)
{
    return figure(row_named("accounts", name), "self", "sum");
}

static void run_for(tbk_coroutine *coroutine, int64_t ticks)
{
    tbk_switch_to(coroutine);
    pass_time(ticks);
}

static void interleaving(void)
{
    tbk_coroutine *first = tbk_coroutine_create(), *second = tbk_coroutine_create();
    tbk_start_as(C);
    pass_time(1);
    tbk_switch_to(first);
    tbk_start_as(A);
    pass_time(2);
    tbk_switch_to_scheduler();
    pass_time(4);
    tbk_switch_to_poller();
    pass_time(8);
    tbk_switch_to_scheduler();
    run_for(second, 16);
    tbk_start();
    pass_time(32);
    run_for(first, 64);
    spend(B, 128);
    is(tbk_stop(A), 0, "each coroutine's stops pair with its own starts");
    load_books();
    ok(self_of("ASSEMBLE") == 66 && self_of("EXAMINE1") == 1 && self_of("(open)") == 32 &&
           self_of("MISC") == 16,
       "a suspended one's frames gain no time");
    ok(self_of("(scheduler)") == 4 && self_of("(poller)") == 8,
       "the scheduler and its poller have accounts");
    ok(self_of("WHOLE") == 255 && books_balance() && path_row("ASSEMBLE/OUTPUT"),
       "the books balance");
    ok(tbk_read(C, TBK_SELF) == 1 && tbk_read(A, TBK_INCLUSIVE) == 194 &&
           tbk_read(TBK_WHOLE, TBK_SELF) == 255,
       "a thread reads all that it ran");
    is(tbk_coroutine_destroy(first), TBK_ERR_STATE, "a running coroutine is not destroyed");
    tbk_switch_to(NULL);
    tbk_stop(C);
    ok(tbk_coroutine_destroy(first) == 0 && tbk_coroutine_destroy(second) == 0 &&
           tbk_coroutine_destroy(NULL) == 0,
       "suspended ones are");
    load_books();
    ok(self_of("ASSEMBLE") == 66 && self_of("MISC") == 48 && misuse("missed stop", NULL) == 1 &&
           books_balance(),
       "their figures stay");
}

static void metered(void)
{
    tbk_add_meter(&(tbk_meter){sizeof(tbk_meter), "ticks", .read = read_time});
    tbk_set_phase(TBK_PHASE_EVENT);
    tbk_reset();
    tbk_coroutine *task = tbk_coroutine_create();
    tbk_switch_to(task);
    tbk_start();
    pass_time(1);
    run_for(NULL, 10);
    tbk_stop_timing();
    run_for(task, 100);
    tbk_start_timing();
    pass_time(2);
    tbk_stop(A);
    tbk_switch_to(NULL);
    tbk_coroutine_destroy(task);
    load_books();
    ok(figure(keyed_row("meters", "ASSEMBLE", "meter", "ticks"), "self", "sum") == 3 &&
           figure(keyed_row("meters", "WHOLE", "meter", "ticks"), "self", "sum") == 13 &&
           self_of("ASSEMBLE") == 3,
       "nor do its meters count, suspended or halted");
}

static void *run_elsewhere(void *task)
{
    run_for(task, 20);
    return NULL; /* and so ends inside it */
}

static void *try_to_run(void *task)
{
    return tbk_switch_to(task) == TBK_ERR_STATE ? task : NULL;
}

static void migration(void)
{
    tbk_reset();
    tbk_coroutine *task = tbk_coroutine_create();
    tbk_switch_to(task);
    tbk_start_as(A);
    pass_time(1);
    pthread_t thread;
    void *refused;
    pthread_create(&thread, NULL, try_to_run, task);
    pthread_join(thread, &refused);
    ok(refused, "two threads do not run one coroutine");
    tbk_switch_to(NULL);
    pthread_create(&thread, NULL, run_elsewhere, task);
    pthread_join(thread, NULL);
    run_for(task, 300);
    tbk_stop(A);
    tbk_switch_to(NULL);
    tbk_coroutine_destroy(task);
    load_books();
    json_t *threads = row_named("threads", "ASSEMBLE");
    ok(self_of("ASSEMBLE") == 301 && self_of("WHOLE") == 321 && books_balance(),
       "a frame that moves leaves each thread its part");
    ok(figure(threads, "self", "min") == 20 && figure(threads, "calls", "sum") == 1,
       "and is one call");
    is(figure(keyed_row("phases", "ASSEMBLE", "phase", "event"), "time", "max"), 321,
       "of its whole length");
}

static void *stop_elsewhere(void *task)
{
    run_for(task, 20);
    tbk_stop(TBK_NONE);
    tbk_stop(A);
    tbk_switch_to(NULL);
    return NULL;
}

static void unnamed_migration(void)
{
    tbk_reset();
    tbk_coroutine *task = tbk_coroutine_create();
    tbk_switch_to(task);
    tbk_start();
    pass_time(1);
    tbk_start();
    pass_time(2);
    spend(B, 4);
    tbk_switch_to(NULL);
    pthread_t thread;
    pthread_create(&thread, NULL, stop_elsewhere, task);
    pthread_join(thread, NULL);
    for (int destroyed = 0; destroyed < 2; destroyed++) {
        load_books();
        ok(self_of("ASSEMBLE") == 3 && figure(path_row("ASSEMBLE/OUTPUT"), "self", "sum") == 4 &&
               !row_named("accounts", "(open)") && books_balance() &&
               figure(keyed_row("meters", "ASSEMBLE", "meter", "ticks"), "self", "sum") == 23,
           destroyed ? "also once the coroutine is gone"
                     : "an unnamed frame's earlier part gets its name from another thread");
        tbk_coroutine_destroy(destroyed ? NULL : task);
    }
}

static void churn(void)
{
    enum { TASKS = 20000 };
    tbk_reset();
    double before = peak_megabytes();
    for (int i = 0; i < TASKS; i++) {
        tbk_coroutine *task = tbk_coroutine_create();
        tbk_switch_to(task);
        spend(B, 1);
        tbk_switch_to_scheduler();
        tbk_coroutine_destroy(task);
    }
    tbk_switch_to(NULL);
    grew_less_than(1, before, "ended coroutines take no memory");
    is(tbk_read(B, TBK_CALLS), TASKS, "and all are counted");
}

int main(void)
{
    use_test_clock();
    tbk_switch_to_scheduler();
    tbk_start_timing();
    pass_time(1);
    is(tbk_stop(A), TBK_ERR_NO_START, "the scheduler's own frame cannot be stopped");
    pass_time(2);
    tbk_switch_to(NULL);
    ok(load_books() && self_of("(scheduler)") == 3, "and may begin before timing does");
    tbk_reset();
    interleaving();
    metered();
    migration();
    unnamed_migration();
    churn();
    return tap_done();
}
