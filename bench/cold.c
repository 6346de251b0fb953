#include "cold.h"

#include <stdint.h>

#include "measure.h"

enum { SWEPT_BYTES = 4 << 20, LINE_BYTES = 64, WARM_UP = 1024, TURNS = 8192 };

static volatile uint8_t swept[SWEPT_BYTES];

static double nanoseconds_after_sweep(void (*call)(int), int turn)
{
    for (size_t at = 0; at < SWEPT_BYTES; at += LINE_BYTES)
        swept[at]++;
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    bench_seconds(); /* so that this clock, at least, is warm */
    double start = bench_seconds();
    call(turn);
    return 1e9 * (bench_seconds() - start);
}

static void do_nothing(int turn)
{
    __asm__ volatile("" : : "r"(turn));
}

static int rising(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static struct cold_cost cost_of(double *times)
{
    enum { KEPT = TURNS - TURNS / 1000 };
    qsort(times, TURNS, sizeof *times, rising);
    double sum = 0;
    for (int turn = 0; turn < KEPT; turn++)
        sum += times[turn];
    return (struct cold_cost){times[TURNS / 2], sum / KEPT};
}

struct cold_cost bench_cold(void (*call)(int turn))
{
    static double calls[TURNS], nothings[TURNS];
    for (int turn = 0; turn < WARM_UP + TURNS; turn++) {
        calls[turn % TURNS] = nanoseconds_after_sweep(call, turn);
        nothings[turn % TURNS] = nanoseconds_after_sweep(do_nothing, turn);
    }
    struct cold_cost cost = cost_of(calls), floor = cost_of(nothings);
    return (struct cold_cost){cost.median - floor.median, cost.mean - floor.mean};
}
