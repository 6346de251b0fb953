/* The floor of sampling: the kernel's timer on this thread, with a handler that does nothing. */
#ifndef BENCH_BARE_TIMER_H
#define BENCH_BARE_TIMER_H

#include <stdbool.h>

/* Gives false where perf events are forbidden. */
bool bare_timer_start(int per_second);

/* Gives the number of signals since the start. */
int bare_timer_stop(void);

#endif
