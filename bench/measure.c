#include "measure.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "record/counter.h"

static volatile uint64_t sink;

double bench_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void counter_floor(int unused)
{
    (void)unused;
    uint64_t sum = 0;
    for (int i = 0; i < PAIRS_PER_BATCH; i++) {
        uint64_t start = counter_read();
        sum += counter_read() - start;
    }
    sink = sum;
}

static void clock_gettime_floor(int unused)
{
    (void)unused;
    struct timespec now;
    for (int i = 0; i < 2 * PAIRS_PER_BATCH; i++)
        clock_gettime(CLOCK_MONOTONIC, &now);
}

static double nanoseconds_per_pair(void (*batch)(int), int size)
{
    double start = bench_seconds();
    batch(size);
    return 1e9 * (bench_seconds() - start) / PAIRS_PER_BATCH;
}

void bench_pairs(struct pair_case *cases, int count)
{
    bool on_counter = counter_is_invariant() && !getenv("TIMEBOOK_CLOCK");
    double deadline = bench_seconds() + 2 + 0.4 * count;
    for (int round = 0; round == 0 || bench_seconds() < deadline; round++) {
        for (struct pair_case *one = cases; one < cases + count; one++) {
            double floor = nanoseconds_per_pair(one->own_floor ? one->own_floor
                                                : on_counter   ? counter_floor
                                                               : clock_gettime_floor,
                                                0);
            double cost = nanoseconds_per_pair(one->batch, one->size);
            one->floor = round == 0 ? floor : fmin(one->floor, floor);
            double baseline = one->baseline ? nanoseconds_per_pair(one->baseline, one->size) : 0;
            one->baseline_cost = round == 0 ? baseline : fmin(one->baseline_cost, baseline);
            one->cost = round == 0 ? cost : fmin(one->cost, cost);
        }
    }
    for (struct pair_case *one = cases; one < cases + count; one++) {
        one->cost -= one->baseline_cost;
        double ratio = one->cost / one->floor;
        printf("  %-52s %7.1f ns %6.1f ns %6.2f", one->label, one->cost, one->floor, ratio);
        if (one->target > 0)
            printf("   <= %.2f %s", one->target, ratio <= one->target ? "met" : "MISSED");
        printf("\n");
    }
}
