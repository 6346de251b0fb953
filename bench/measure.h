/* Timing a loop beside its floor, two bare clock reads, on a machine that is noisy. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

/* Each batch makes about this many pairs: a multiple of every case's period. */
#define PAIRS_PER_BATCH 30000

double bench_seconds(void);

/* Runs batches of the loop and of the floor in turn, and prints a row with the fastest of each.
 * A target of 0 is none. Gives the ratio. */
double bench_pairs(const char *label, void (*batch)(void), double target);

/* "met", "MISSED", or "" for a target of 0. */
const char *bench_verdict(double figure, double target);

#endif
