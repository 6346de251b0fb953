/* What sampling.c needs of a profiler. */
#ifndef BENCH_SAMPLER_H
#define BENCH_SAMPLER_H

#include <stdbool.h>

enum { PARTS = 3 };

struct part {
    const char *name;
    void (*function)(long);
    double share, probes;
};

extern const bool sampler_has_targets;

/* A peer may always take whole stacks. */
void sampler_start(int per_second, bool leaves_only);
void sampler_stop(void);

/* Fills in the parts' probes from the latest stretch, and gives the number of all. */
double sampler_count(struct part parts[PARTS]);

#endif
