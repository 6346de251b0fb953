#include <math.h>
#include <pthread.h>
#include <string.h>
#include <timebook/meters.h>
#include <timebook/phases.h>

#include "books.h"

enum { A = TBK_ASSEMBLE, B = TBK_OUTPUT, C = TBK_EXAMINE1 };

static uint64_t nanoseconds;

static uint64_t read_nanoseconds(void)
{
    return nanoseconds;
}

static void work(tbk_account account, uint64_t ticks)
{
    tbk_start();
    nanoseconds += ticks;
    tbk_stop(account);
}

static double statistic(tbk_account account, tbk_phase phase, tbk_phase_figure which)
{
    double value;
    return tbk_phase_statistic(account, phase, which, &value) == 0 ? value : NAN;
}

static void phases(void)
{
    work(A, 1000);
    ok(load_books() && !sheet("phases"), "there are no statistics until they are asked for");
    tbk_start();
    nanoseconds += 1000000000;
    tbk_set_phase(TBK_PHASE_INIT);
    work(A, 1000000000);
    tbk_stop(A);
    tbk_start();
    tbk_set_phase(TBK_PHASE_TERM);
    nanoseconds += 6000000000;
    tbk_stop(A);
    ok(statistic(A, TBK_PHASE_INIT, TBK_PHASE_CALLS) == 2 &&
           statistic(A, TBK_PHASE_INIT, TBK_PHASE_TIME_SUM) == 3,
       "recursive calls are samples, of their whole time");
    is(statistic(A, TBK_PHASE_TERM, TBK_PHASE_TIME_MAX), 6,
       "a frame counts in the phase in which it stops");
    ok(statistic(A, TBK_PHASE_TOTAL, TBK_PHASE_TIME_MEAN) == 3 &&
           statistic(A, TBK_PHASE_TOTAL, TBK_PHASE_TIME_MIN) == 1,
       "the total pools them");
    is(statistic(A, TBK_PHASE_TOTAL, TBK_PHASE_TIME_STDDEV), sqrt(14.0 / 3),
       "with the population's deviation");
    is(statistic(B, TBK_PHASE_EVENT, TBK_PHASE_CALLS), 0, "what has no samples is 0");
    tbk_start_as(A);
    load_books();
    json_t *row = keyed_row("phases", "ASSEMBLE", "phase", "term");
    ok(field(row, "calls") == 1 && json_is_null(json_object_get(row, "memory")) &&
           json_is_null(json_object_get(row, "correlation")),
       "an open frame is no sample, and without the meter there is no memory");
    tbk_stop(A);
}

static void stability(void)
{
    tbk_reset();
    for (int i = 0; i < 1000000; i++) {
        work(A, 1000000000 + (uint64_t)(i % 2));
        tbk_add_call(B, 1 + 1e-9 * (i % 2), 0);
    }
    near(statistic(A, TBK_PHASE_TERM, TBK_PHASE_TIME_STDDEV), 0.5e-9, 1e-5,
         "a million 1 s frames that differ by a nanosecond");
    near(statistic(B, TBK_PHASE_TERM, TBK_PHASE_TIME_STDDEV), 0.5e-9, 1e-5,
         "and as many added calls");
    is(statistic(B, TBK_PHASE_TERM, TBK_PHASE_CORRELATION), 0,
       "what does not vary has no correlation");
    for (int i = 0; i < 1000000; i++)
        tbk_add_call(C, i < 1000 ? 1 + 1e-9 : 1, i < 1000);
    near(statistic(C, TBK_PHASE_TERM, TBK_PHASE_TIME_STDDEV), 1e-9 * sqrt(0.001 * 0.999), 1e-5,
         "also if only the first few are longer");
}

static const double times[] = {1, 2, 4, 8, 9, 3};
static const int64_t changes[] = {-10, 30, 20, 90, 70, 0};

static void *add_half(void *first)
{
    for (int i = *(int *)first; i < *(int *)first + 3; i++)
        tbk_add_call(C, times[i], changes[i]);
    return NULL;
}

static void added_calls(void)
{
    tbk_reset();
    pthread_t thread;
    pthread_create(&thread, NULL, add_half, &(int){3});
    pthread_join(thread, NULL);
    add_half(&(int){0});
    work(C, 100000000000);
    /* The sums of squares and products of those six pairs, about their means. */
    is(statistic(C, TBK_PHASE_TOTAL, TBK_PHASE_CORRELATION), 580 / sqrt(53.5 * 23200 / 3),
       "threads merge as one pass, over the calls that have memory");
    ok(statistic(C, TBK_PHASE_TERM, TBK_PHASE_MEMORY_CALLS) == 6 &&
           statistic(C, TBK_PHASE_TERM, TBK_PHASE_CALLS) == 7 &&
           statistic(C, TBK_PHASE_TERM, TBK_PHASE_MEMORY_SUM) == 200 &&
           statistic(C, TBK_PHASE_TERM, TBK_PHASE_MEMORY_MIN) == -10,
       "memory may fall");
    ok(tbk_read(C, TBK_CALLS) == 1 && tbk_read(TBK_WHOLE, TBK_SELF) == 100 && load_books() &&
           !row_named("threads", "EXAMINE1"),
       "added calls leave the time books alone");
    ok(tbk_add_call(C, NAN, 0) == TBK_ERR_ARGUMENT && tbk_add_call(C, -1, 0) == TBK_ERR_ARGUMENT &&
           tbk_add_call(TBK_WHOLE, 1, 0) == TBK_ERR_ACCOUNT &&
           tbk_set_phase(TBK_PHASE_TOTAL) == TBK_ERR_ARGUMENT &&
           tbk_set_order(900, 1) == TBK_ERR_ACCOUNT &&
           tbk_phase_statistic(C, TBK_PHASE_INIT, TBK_PHASE_CALLS, NULL) == TBK_ERR_ARGUMENT,
       "bad arguments are refused");
}

static void order(void)
{
    tbk_reset();
    work(A, 3000);
    work(B, 2000);
    work(C, 1000);
    tbk_set_order(C, 1);
    const char *table = strstr(printed(tbk_print), "Phase term");
    ok(table && strstr(table, "EXAMINE1") < strstr(table, "ASSEMBLE") &&
           strstr(table, "ASSEMBLE") < strstr(table, "OUTPUT") && strstr(table, "± stddev"),
       "accounts with a place come first in the table");
    tbk_enable_meters("memory");
    work(A, 1);
    is(statistic(A, TBK_PHASE_TERM, TBK_PHASE_MEMORY_CALLS), 1,
       "frames have a change in memory once that meter is on");
}

int main(void)
{
    tbk_set_clock(read_nanoseconds, 1e9);
    tbk_start_timing();
    phases();
    stability();
    added_calls();
    order();
    return tap_done();
}
