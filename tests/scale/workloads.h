/* What the ranks record before a collect, and what rank 0 must then find. Every time is a whole
 * number of ticks of the tests' clock, so the checks are of equality. */
#ifndef TESTS_SCALE_WORKLOADS_H
#define TESTS_SCALE_WORKLOADS_H

#include <stdbool.h>

struct workload {
    const char *name;
    int parts; /* rank r has further accounts, those of part r % parts */
    int accounts_per_part;
};

/* Each has 100 accounts in common, and starts from a reset. */
void record_workload(const struct workload *workload);

/* On rank 0, after load_books: whether every row is right, and there is no other. */
bool accounts_are_exact(const struct workload *workload);
bool paths_are_exact(const struct workload *workload);

#endif
