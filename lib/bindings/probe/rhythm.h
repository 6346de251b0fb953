/* The default interval of `timebook run`. It doubles as the run grows, and the probes of all busy
 * threads come on the same beats (see system_clocks.h).
 *
 * A perf timer stands still while its thread is off the CPU, and so falls behind. Now and then the
 * helper wakes on a beat and starts its interval anew. The next probe then also stands for the
 * time that this has cut off. */
#ifndef TBK_PROBE_RHYTHM_H
#define TBK_PROBE_RHYTHM_H

#include <stdbool.h>

#include "core/os/system_clocks.h"

#define LONGEST_DEFAULT_INTERVAL (64 * BEAT)

/* Only timers with a lower descriptor are kept on the beat. */
enum { TIMERS_ON_BEAT = 512 };

/* For a process whose busiest thread has computed for so long. */
uint64_t tbk_rhythm_interval(uint64_t computed_nanoseconds);

/* A timer is known by its descriptor. `now` is the time of day. */

/* Whether timers may start anew now. All ranks find the same chances. */
bool tbk_rhythm_is_chance(uint64_t now, uint64_t interval);

/* For the helper, at a chance. If it returns true, the timer must start anew. */
bool tbk_rhythm_restarts(int timer, uint64_t now, uint64_t interval);

/* For the handler. Returns the nanoseconds that the timer's probe stands for. */
uint64_t tbk_rhythm_weigh(int timer, uint64_t now, uint64_t interval);

#endif
