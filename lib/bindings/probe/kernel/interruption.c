#include "bindings/probe/kernel/interruption.h"

#include "bindings/probe/perf_timer.h"
#include "core/base/shared.h"
#include "core/os/clock.h"
#include "core/os/system_clocks.h"

static struct {
    uint64_t signals, in_handler, in_kernel_each; /* the last two in nanoseconds */
} spent;

static struct {
    bool is_done;
    long thread; /* while it is under way */
    uint64_t signals;
} trial;

bool tbk_interruption_is_trial(const siginfo_t *signal)
{
    long thread = SHARED_GET(trial.thread);
    bool is_trial = thread != 0 && signal->si_code == POLL_IN && thread == syscall(SYS_gettid);
    if (is_trial)
        __atomic_fetch_add(&trial.signals, 1, __ATOMIC_RELAXED);
    return is_trial;
}

/* After a longer time, the thread has lost its core meanwhile, or the clock has been set. */
void tbk_interruption_count(uint64_t nanoseconds)
{
    enum { LONGEST = 1000000 };
    nanoseconds = nanoseconds < LONGEST ? nanoseconds : LONGEST;
    __atomic_fetch_add(&spent.signals, 1, __ATOMIC_RELAXED);
    __atomic_fetch_add(&spent.in_handler, nanoseconds, __ATOMIC_RELAXED);
}

/* The longest pause between two looks at the clock, up to the next signal; 0 if none comes. */
static uint64_t await_signal(void)
{
    enum { PATIENCE = 1000000 };
    uint64_t signals = SHARED_GET(trial.signals), longest = 0;
    const int64_t began = nanoseconds_on(CLOCK_MONOTONIC);
    for (int64_t before = began, now; before < began + PATIENCE; before = now) {
        bool has_come = SHARED_GET(trial.signals) != signals;
        now = nanoseconds_on(CLOCK_MONOTONIC);
        longest = (uint64_t)(now - before) > longest ? (uint64_t)(now - before) : longest;
        if (has_come)
            return longest;
    }
    return 0;
}

/* The machine's own pauses fall into some tries. 0 if no signal comes. */
static uint64_t shortest_interruption(void)
{
    enum { TRIES = 3 };
    uint64_t shortest = 0;
    for (int try = 0; try < TRIES; try++) {
        uint64_t pause = await_signal();
        shortest = shortest == 0 || (pause > 0 && pause < shortest) ? pause : shortest;
    }
    return shortest;
}

void tbk_interruption_try(void)
{
    enum { SIGNALS_BEFORE = 16, PERIOD = 150000 };
    if (trial.is_done || SHARED_GET(spent.signals) < SIGNALS_BEFORE)
        return;
    trial.is_done = true;
    SHARED_SET(trial.thread, syscall(SYS_gettid));
    void *timer = tbk_perf_timer_start((pid_t)trial.thread, PERIOD, PERIOD, NULL);
    if (timer) {
        SHARED_SET(spent.in_kernel_each, shortest_interruption());
        tbk_perf_timer_stop(timer);
    }
    SHARED_SET(trial.thread, 0);
}

double tbk_interruption_seconds(void)
{
    return 1e-9 * (double)(SHARED_GET(spent.in_handler) +
                           SHARED_GET(spent.signals) * SHARED_GET(spent.in_kernel_each));
}
