#ifndef TESTS_RESIDENT_H
#define TESTS_RESIDENT_H

#include <stdio.h>
#include <sys/resource.h>

#include "tap.h"

static inline double peak_megabytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss / 1024;
}

static inline void grew_less_than(double megabytes, double before, const char *what)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    (void)megabytes, (void)before;
    tap_skip(what, "the sanitizer holds on to memory");
#else
    printf("# grew by %.1f MB\n", peak_megabytes() - before);
    ok(peak_megabytes() - before < megabytes, what);
#endif
}

#endif
