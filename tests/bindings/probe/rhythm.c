/* The default interval of `timebook run`, on made-up times. */
// NOLINTNEXTLINE(bugprone-suspicious-include): no library exports it
#include "bindings/probe/rhythm.c"
#include "tap.h"

#define SECOND UINT64_C(1000000000)
#define BETWEEN_LOOKS (8 * BEAT)
#define NEW_YEAR (1800000000 * SECOND)

struct outcome {
    uint64_t weights, span;
    unsigned probes, on_beat, restarts;
};

/* A timer that begins off the beat, and falls behind by `drift` in each interval. */
static struct outcome follow(int timer, uint64_t drift)
{
    enum { LOOKS = 400, LATENESS = 60000 };
    uint64_t look = NEW_YEAR - NEW_YEAR % BETWEEN_LOOKS + LATENESS, began = look + BEAT / 3,
             due = began + BEAT;
    struct outcome outcome = {0};
    for (int i = 0; i < LOOKS; i++) {
        for (look += BETWEEN_LOOKS; due < look; due += BEAT + drift) {
            outcome.weights += tbk_rhythm_weigh(timer, due, BEAT);
            outcome.span = due - began;
            outcome.probes++;
            outcome.on_beat += due % BEAT < BEAT / 16;
        }
        if (tbk_rhythm_is_chance(look, BEAT) && tbk_rhythm_restarts(timer, look, BEAT)) {
            due = look + BEAT;
            outcome.restarts++;
        }
    }
    return outcome;
}

int main(void)
{
    ok(tbk_rhythm_interval(SECOND) == BEAT && tbk_rhythm_interval(5 * SECOND) == 2 * BEAT &&
           tbk_rhythm_interval(60 * SECOND) == 8 * BEAT &&
           tbk_rhythm_interval(UINT64_MAX) == LONGEST_DEFAULT_INTERVAL,
       "the interval doubles as a run grows, up to a limit");

    ok(period_up_to(0, BEAT) == BEAT && period_up_to(7 * BEAT, BEAT) == 4 * BEAT &&
           period_up_to(UINT64_MAX, BEAT) == 32 * BEAT,
       "longer periods keep to the beat, and have a limit");

    struct outcome steady = follow(0, 0), drifting = follow(1, 30000);
    ok(steady.restarts == 1 && steady.on_beat > steady.probes - 40,
       "a timer is put on the beat, and then left alone");
    ok(drifting.on_beat > drifting.probes - 40, "one that falls behind is brought back");
    ok(drifting.restarts > 100 && drifting.weights <= drifting.span &&
           drifting.weights > drifting.span - drifting.span / 200,
       "and its probes still stand for all the time");

    for (uint64_t probe = 0; probe < 100; probe++)
        tbk_rhythm_weigh(2, NEW_YEAR + probe * BEAT, BEAT);
    ok(!tbk_rhythm_restarts(2, NEW_YEAR + 103 * BEAT, BEAT), "a thread that sleeps is left alone");
    ok(tbk_rhythm_restarts(2, NEW_YEAR + 100 * BEAT, BEAT) &&
           tbk_rhythm_weigh(2, NEW_YEAR + 60 * SECOND, BEAT) <= 2 * BEAT,
       "a sleep after a restart is not taken for computing");
    ok(tbk_rhythm_weigh(TIMERS_ON_BEAT, NEW_YEAR, BEAT) == BEAT, "a timer may have any descriptor");
    return tap_done();
}
