#include "bindings/probe/rhythm.h"

#include "core/base/shared.h"

static struct rhythm {
    uint64_t last_probe;
    uint32_t probes; /* since it last started anew */
    bool has_restarted;
} rhythms[TIMERS_ON_BEAT];

/* A run of 2 s has 200 probes for each thread, a minute 1,400 and an hour 12,000. */
uint64_t tbk_rhythm_interval(uint64_t computed_nanoseconds)
{
    uint64_t interval = BEAT;
    for (uint64_t age = 2000000000;
         computed_nanoseconds >= age && interval < LONGEST_DEFAULT_INTERVAL; age *= 4)
        interval *= 2;
    return interval;
}

bool tbk_rhythm_is_chance(uint64_t now, uint64_t interval)
{
    enum { INTERVALS_BETWEEN = 16, MOST_LATENESS = 500000 };
    return now % (INTERVALS_BETWEEN * interval) < MOST_LATENESS;
}

/* A thread that computes only now and then would lose much, and has no beat to keep. */
bool tbk_rhythm_restarts(int timer, uint64_t now, uint64_t interval)
{
    enum { FEWEST_PROBES = 12, ON_THE_BEAT = 250000 };
    struct rhythm *rhythm = &rhythms[timer];
    uint64_t last_probe = SHARED_GET(rhythm->last_probe);
    if (SHARED_GET(rhythm->probes) < FEWEST_PROBES || now > last_probe + interval + interval / 8 ||
        last_probe % interval < ON_THE_BEAT)
        return false;
    SHARED_SET(rhythm->probes, 0);
    SHARED_SET(rhythm->has_restarted, true);
    return true;
}

uint64_t tbk_rhythm_weigh(int timer, uint64_t now, uint64_t interval)
{
    if (timer < 0 || timer >= TIMERS_ON_BEAT)
        return interval;
    struct rhythm *rhythm = &rhythms[timer];
    uint64_t passed = now - SHARED_GET(rhythm->last_probe);
    SHARED_SET(rhythm->last_probe, now);
    __atomic_fetch_add(&rhythm->probes, 1, __ATOMIC_RELAXED);
    if (!__atomic_exchange_n(&rhythm->has_restarted, false, __ATOMIC_RELAXED) || passed < interval)
        return interval;
    return passed < 2 * interval ? passed : 2 * interval;
}
