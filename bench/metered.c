/* What a pair costs with details on: metered rusage|memory|phases|steps|switches */
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/resource.h>
#include <timebook/coroutines.h>
#include <timebook/meters.h>
#include <timebook/phases.h>
#include <timebook/steps.h>
#include <unistd.h>

#include "measure.h"

static int statm;
static tbk_coroutine *coroutine;

static void bare_rusage(int unused)
{
    (void)unused;
    struct rusage usage;
    for (int i = 0; i < 2 * PAIRS_PER_BATCH; i++)
        getrusage(RUSAGE_THREAD, &usage);
}

static void bare_statm(int unused)
{
    (void)unused;
    char text[64];
    for (int i = 0; i < 2 * PAIRS_PER_BATCH && pread(statm, text, sizeof text, 0) > 0; i++)
        continue;
}

static void pairs(int count)
{
    for (int i = 0; i < count; i++) {
        tbk_start();
        tbk_stop(TBK_INTEGRATION);
    }
}

static void switches(int count)
{
    for (int i = 0; i < count; i++) {
        tbk_switch_to(coroutine);
        tbk_switch_to(NULL);
    }
}

enum { ACCOUNTS = 20, STEPS_PER_BATCH = PAIRS_PER_BATCH / ACCOUNTS };

static tbk_account accounts[ACCOUNTS];

static void steps_if(bool ends)
{
    for (int step = 0; step < STEPS_PER_BATCH; step++) {
        for (int i = 0; i < ACCOUNTS; i++) {
            tbk_start();
            tbk_stop(accounts[i]);
        }
        if (ends)
            tbk_step();
    }
}

static double nanoseconds_per_step(bool ends)
{
    double start = bench_seconds();
    steps_if(ends);
    return 1e9 * (bench_seconds() - start) / STEPS_PER_BATCH;
}

static void measure_end_of_step(void)
{
    double with = INFINITY, without = INFINITY;
    for (int i = 0; i < ACCOUNTS; i++)
        accounts[i] = tbk_account_named((char[]){(char)('a' + i), '\0'});
    for (int batch = 0; batch < 500; batch++) {
        with = fmin(with, nanoseconds_per_step(true));
        without = fmin(without, nanoseconds_per_step(false));
    }
    printf("  %-52s %7.1f ns%17s   <= 1000 %s\n", "ending a step of 20 accounts", with - without,
           "", with - without <= 1000 ? "met" : "MISSED");
}

int main(int argc, char **argv)
{
    const char *detail = argv[argc - 1];
    struct pair_case one = {.batch = pairs, .size = PAIRS_PER_BATCH};
    tbk_start_timing();
    if (strcmp(detail, "phases") == 0) {
        snprintf(one.label, sizeof one.label, "with phases");
        one.target = 2.0;
        tbk_set_phase(TBK_PHASE_EVENT);
    } else if (strcmp(detail, "steps") == 0) {
        one = (struct pair_case){"with steps", pairs, PAIRS_PER_BATCH, .target = 1.6};
        measure_end_of_step();
    } else if (strcmp(detail, "switches") == 0) {
        one = (struct pair_case){"to a coroutine and back", switches, PAIRS_PER_BATCH, .target = 0};
        coroutine = tbk_coroutine_create();
    } else {
        snprintf(one.label, sizeof one.label, "with %.10s, over its two bare system calls", detail);
        one.target = 1.15;
        one.own_floor = strcmp(detail, "rusage") == 0 ? bare_rusage : bare_statm;
        statm = open("/proc/self/statm", O_RDONLY);
        tbk_enable_meters(detail);
    }
    bench_pairs(&one, 1);
    return 0;
}
