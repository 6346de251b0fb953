#include "measure.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "record/counter.h"

enum { BATCHES = 300 };

static volatile uint64_t sink;

double bench_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void counter_floor(void)
{
    uint64_t sum = 0;
    for (int i = 0; i < PAIRS_PER_BATCH; i++) {
        uint64_t start = counter_read();
        sum += counter_read() - start;
    }
    sink = sum;
}

static void clock_gettime_floor(void)
{
    struct timespec now;
    for (int i = 0; i < 2 * PAIRS_PER_BATCH; i++)
        clock_gettime(CLOCK_MONOTONIC, &now);
}

static double nanoseconds_per_pair(void (*batch)(void))
{
    double start = bench_seconds();
    batch();
    return 1e9 * (bench_seconds() - start) / PAIRS_PER_BATCH;
}

const char *bench_verdict(double figure, double target)
{
    return target == 0 ? "" : figure <= target ? "met" : "MISSED";
}

double bench_pairs(const char *label, void (*batch)(void), double target)
{
    bool on_counter = counter_is_invariant() && !getenv("TIMEBOOK_CLOCK");
    double floor = INFINITY, cost = INFINITY, deadline = bench_seconds() + 2;
    for (int i = 0; i < BATCHES && bench_seconds() < deadline; i++) {
        floor = fmin(floor, nanoseconds_per_pair(on_counter ? counter_floor : clock_gettime_floor));
        cost = fmin(cost, nanoseconds_per_pair(batch));
    }
    printf("  %-52s %7.1f ns %6.1f ns %6.2f", label, cost, floor, cost / floor);
    if (target > 0)
        printf("   <= %.2f %s", target, bench_verdict(cost / floor, target));
    printf("\n");
    return cost / floor;
}
