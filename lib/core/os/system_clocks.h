/* Linux's clocks, straight from the kernel. That is safe in a signal handler, and in a thread that
 * a sanitizer has not set up. */
#ifndef TBK_OS_SYSTEM_CLOCKS_H
#define TBK_OS_SYSTEM_CLOCKS_H

#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* 0 if the clock cannot be read, as for a thread that has ended. */
static inline uint64_t raw_nanoseconds_on(clockid_t clock)
{
    struct timespec now = {0, 0};
    syscall(SYS_clock_gettime, clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* A thread's processor time. The first two go by where the kernel's ticks find it. */
enum thread_clock { ALL_TICKS = 4, USER_TICKS, EXACT_TIME };

/* Thread 0 is the caller. */
static inline clockid_t clock_of_thread(pid_t thread, enum thread_clock clock)
{
    return (clockid_t)(~(unsigned)thread << 3 | clock);
}

/* Ranks that wait for each other pay for each other's interruptions, but only once for those that
 * come together. So all that recurs under `timebook run` comes on a beat: when the time of day is a
 * multiple of some number of these nanoseconds. It is not round, since loops may be. */
#define BEAT UINT64_C(10161800)

/* What has long stayed away is looked for less often: the period doubles while it is no more than
 * the bound, and at last is 32 times as long. Periods of different ranks still share their beats.
 */
static inline uint64_t period_up_to(uint64_t bound, uint64_t shortest)
{
    uint64_t period = shortest;
    while (2 * period <= bound && period < 32 * shortest)
        period *= 2;
    return period;
}

/* Since the time of day was last a multiple of the period. */
static inline uint64_t nanoseconds_past(uint64_t period)
{
    return raw_nanoseconds_on(CLOCK_REALTIME) % period;
}

static inline uint64_t nanoseconds_until(uint64_t period)
{
    return period - nanoseconds_past(period);
}

#endif
