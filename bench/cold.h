/* Timing one call after a sweep over 4 MB, as a real code's kernels come between its frames. */
#ifndef BENCH_COLD_H
#define BENCH_COLD_H

/* In nanoseconds, less what an empty call takes. The mean leaves out the longest thousandth, which
 * are the machine's interruptions. */
struct cold_cost {
    double median, mean;
};

struct cold_cost bench_cold(void (*call)(int turn));

#endif
