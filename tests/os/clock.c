/* The real clock. It needs only libc, so that it also runs under an emulator. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <timebook.h>

#include "tap.h"

static double monotonic(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static uint64_t other_clock(void)
{
    return 0;
}

static const char *expected_clock(void)
{
    const char *name = "clock_gettime";
#if defined(__aarch64__)
    name = "cntvct_el0";
#elif defined(__x86_64__)
    // NOLINTNEXTLINE(cert-env33-c)
    if (system("grep -qx tsc /sys/devices/system/clocksource/clocksource0/current_clocksource && "
               "grep -qw nonstop_tsc /proc/cpuinfo") == 0)
        name = "rdtsc";
#endif
    return getenv("TIMEBOOK_CLOCK") ? "clock_gettime" : name;
}

/* The frame lies between an inner and an outer interval, however the machine stalls. */
static void frame_is_within(tbk_account account, double seconds, const char *what)
{
    double outer = monotonic();
    tbk_start();
    double inner = monotonic();
    while (monotonic() < inner + seconds)
        continue;
    inner = monotonic() - inner;
    tbk_stop(account);
    outer = monotonic() - outer;
    double read = tbk_read(account, TBK_SELF);
    printf("# %.9f s, between %.9f and %.9f\n", read, inner, outer);
    ok(read > 0.999 * inner && read < 1.001 * outer, what);
}

int main(void)
{
    double before = monotonic(), now = tbk_now();
    ok(before <= now + 1e-9 && now <= monotonic() + 1e-9, "tbk_now is the monotonic clock");
    ok(tbk_set_clock(other_clock, 0) == TBK_ERR_ARGUMENT &&
           tbk_set_clock(other_clock, NAN) == TBK_ERR_ARGUMENT &&
           tbk_set_clock(other_clock, INFINITY) == TBK_ERR_ARGUMENT,
       "a clock needs a rate");
    tbk_start_timing();
    is(tbk_set_clock(other_clock, 1), TBK_ERR_STATE, "and is too late once timing has started");
    ok(isfinite(tbk_read(TBK_WHOLE, TBK_SELF)), "a figure can be read at once");
    frame_is_within(TBK_EXAMINE1, 0.01, "a run of 10 ms is right to 0.1%");
    frame_is_within(TBK_EXAMINE2, 0.2, "and so is a longer one");

    char *report, line[64];
    size_t size;
    FILE *stream = open_memstream(&report, &size);
    tbk_print_local(stream);
    fclose(stream);
    snprintf(line, sizeof line, "Clock: %s. Timing cost about", expected_clock());
    ok(strstr(report, line), line);
    free(report);
    return tap_done();
}
