/* Whether a change between two sets of runs is more than their noise. */
#ifndef TOOL_COMPARE_SIGNIFICANCE_H
#define TOOL_COMPARE_SIGNIFICANCE_H

#include <stdbool.h>
#include <stddef.h>

#define SIGNIFICANCE_LEVEL 0.05

struct sample {
    double count, mean, variance;
    bool present; /* in any run */
};

/* A NaN is a run without the row, and counts as 0. */
struct sample sample_of(const double *values, size_t count);

/* Two-sided, by Welch's t-test. A side with a single run is taken to be as noisy as the other,
 * which makes it Student's. One side has several runs. */
double p_value(struct sample before, struct sample after);

/* The largest of these p-values that passes Holm's correction for testing them all, or -1. It
 * reorders them. */
double holm_threshold(double *p_values, size_t count);

#endif
