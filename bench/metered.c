/* What a pair costs with details on: metered rusage|memory|phases|switches */
#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>
#include <timebook/coroutines.h>
#include <timebook/meters.h>
#include <timebook/phases.h>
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

int main(int argc, char **argv)
{
    const char *detail = argv[argc - 1];
    struct pair_case one = {.batch = pairs, .size = PAIRS_PER_BATCH};
    tbk_start_timing();
    if (strcmp(detail, "phases") == 0) {
        snprintf(one.label, sizeof one.label, "with phases");
        one.target = 2.0;
        tbk_set_phase(TBK_PHASE_EVENT);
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
