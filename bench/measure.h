/* Timing a loop beside its floor, two bare clock reads, on a machine that is noisy. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* Each batch makes about this many pairs: a multiple of every case's period. */
#define PAIRS_PER_BATCH 30000

double bench_seconds(void);

/* Of all the process's threads, in the kernel too. */
double bench_cpu_seconds(void);

/* Ends a benchmark whose work failed, since its figure would be of something else. */
static inline void bench_require(bool succeeded, const char *action)
{
    if (succeeded)
        return;
    fprintf(stderr, "bench: cannot %s\n", action);
    exit(1);
}

struct pair_case {
    char label[64];
    void (*batch)(int size);
    int size;
    double target; /* 0 for none */
    double cost, floor;
    void (*baseline)(int size); /* if there is one, the cost is what `batch` takes more */
    double baseline_cost;
    void (*own_floor)(int size); /* in place of the clock reads */
};

/* Runs a batch of each case and of the floor, round after round, so that all meet the same quiet
 * moments. Prints a row for each, with its fastest batch. */
void bench_pairs(struct pair_case *cases, int count);

#endif
