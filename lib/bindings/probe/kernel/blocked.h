/* Where the thread that started sampling sleeps. No timer of its own fires then, so the helper
 * looks. Linux shows an ordinary user a sleeping thread's system call, its stack pointer, and the
 * address at which it will go on. */
#ifndef TBK_PROBE_BLOCKED_H
#define TBK_PROBE_BLOCKED_H

#include <stdint.h>

/* Watches the calling thread. It comes before the helper starts. */
void tbk_blocked_watch(uint64_t interval_nanoseconds);

/* For the helper, at any time. It looks if that is due, and gives the monotonic time of the next,
 * or UINT64_MAX if the helper wakes often enough anyway. */
uint64_t tbk_blocked_look(uint64_t helpers_period);

#endif
