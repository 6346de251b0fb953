/* Timing the calls that become charges; see private.h. */
#ifndef TBK_RECORD_CALLS_H
#define TBK_RECORD_CALLS_H

#include "record/stack.h"

/* Adds the time so far of the call that the stack is in, to a copy that is up to date. A job that
 * hangs has its waiting there. */
void tbk_calls_copy_open(const struct stack *stack, struct ledger *copy);

/* Around timebook's own MPI calls, which are not the program's. The second takes what the first
 * gave. */
bool tbk_calls_mute(void);
void tbk_calls_unmute(bool was_muted);

#endif
