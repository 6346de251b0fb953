/* A profiler's slowdown, rate and accuracy: sampling PROBES_PER_SECOND. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "bare_timer.h"
#include "measure.h"
#include "sampler.h"

enum { ROUNDS = 128, LEAST_PROBES = 2000 };

static volatile unsigned long sink = 1;

/* The same loop three times, whose time is that of a chain of multiplications. */
#define PART(name, salt)                                                 \
    __attribute__((noinline, aligned(256))) static void name(long turns) \
    {                                                                    \
        unsigned long value = sink;                                      \
        while (turns-- > 0)                                              \
            value = value * value + (salt);                              \
        sink = value;                                                    \
    }
PART(fifty, 1)
PART(thirty, 3)
PART(twenty, 5)

static struct part parts[PARTS] = {
    {"fifty", fifty, 50, 0}, {"thirty", thirty, 30, 0}, {"twenty", twenty, 20, 0}};

/* Each level is a function of its own, so that the stack has a usual depth. */
#define LEVEL(name, inner)                           \
    __attribute__((noinline)) static void name(void) \
    {                                                \
        inner();                                     \
        sink++;                                      \
    }

/* Turns vary, so that no part keeps step with the timer. */
static void work(void)
{
    for (long turn = 0; turn < 60; turn++)
        for (int part = 0; part < PARTS; part++)
            parts[part].function((long)parts[part].share * (3000 + turn * 7919 % 4001));
}
LEVEL(sixth, work)
LEVEL(fifth, sixth)
LEVEL(fourth, fifth)
LEVEL(third, fourth)
LEVEL(second, third)
LEVEL(batch, second)

static double seconds_of_batch(void)
{
    double start = bench_seconds();
    batch();
    return bench_seconds() - start;
}

static double user_seconds(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_utime.tv_sec + 1e-6 * (double)usage.ru_utime.tv_usec;
}

static void print_row(const char *label, double value, const char *relation, double target)
{
    printf("  %-52s %10.2f", label, value);
    if (sampler_has_targets)
        printf("   %s %g %s", relation, target,
               (relation[0] == '<' ? value <= target : value >= target) ? "met" : "MISSED");
    printf("\n");
}

static int by_value(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

/* The median, since the fastest batch would be the one with the fewest probes. */
static double percent_slower(double ratios[ROUNDS])
{
    qsort(ratios, ROUNDS, sizeof *ratios, by_value);
    return 100 * (ratios[ROUNDS / 2] - 1);
}

static double seconds_of_settled_batch(int round)
{
    usleep(64000 + 500 * (unsigned)round); /* past any start-up, and to every phase */
    batch();
    return seconds_of_batch();
}

static void measure_slowdown(int rate, bool leaves_only)
{
    double ratios[ROUNDS], floors[ROUNDS];
    bool has_floor = sampler_has_targets && !leaves_only;
    for (int round = 0; round < ROUNDS; round++) {
        sampler_start(rate, leaves_only);
        double sampled = seconds_of_settled_batch(round);
        sampler_stop();
        ratios[round] = sampled / seconds_of_batch();
        has_floor = has_floor && bare_timer_start(rate);
        if (has_floor) {
            sampled = seconds_of_settled_batch(round);
            has_floor = bare_timer_stop() > 0;
            floors[round] = sampled / seconds_of_batch();
        }
    }
    char label[64];
    snprintf(label, sizeof label, "slowdown at %g ms%s, %%", 1e3 / rate,
             leaves_only ? ", leaves only" : "");
    print_row(label, percent_slower(ratios), "<=", rate < 1000 ? 1 : 3);
    if (has_floor)
        printf("  %-52s %10.2f\n", "the same timer with an empty handler, %",
               percent_slower(floors));
}

static void measure_accuracy(int rate)
{
    double start = user_seconds();
    sampler_start(rate, false);
    while (user_seconds() - start < 1.05 * LEAST_PROBES / rate)
        batch();
    sampler_stop();
    double user = user_seconds() - start, probes = sampler_count(parts), error = 0;
    for (int part = 0; part < PARTS; part++)
        error = fmax(error, fabs(100 * parts[part].probes / probes - parts[part].share));
    print_row("probes per second of user time, at 1 ms", probes / user, ">=", 900);
    char label[64];
    snprintf(label, sizeof label, "worst share is off by, points, after %.0f probes", probes);
    print_row(label, error, "<=", 3);
}

int main(int argc, char **argv)
{
    int rate = (int)strtol(argv[argc - 1], NULL, 10);
    measure_slowdown(rate, false);
    if (rate >= 1000 && sampler_has_targets)
        measure_slowdown(rate, true);
    if (rate >= 1000)
        measure_accuracy(rate);
    else
        sampler_count(parts);
    return 0;
}
