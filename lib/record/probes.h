/* How a probe finds its account. A signal handler cannot write a ledger, so it counts the probe in
 * a table beside the stack and shuts the gate. The owner's next call then takes the careful path,
 * where the counts become charges of the frame that is still the innermost. */
#ifndef TBK_RECORD_PROBES_H
#define TBK_RECORD_PROBES_H

#include "profile/profile.h"
#include "record/settled.h"
#include "record/stack.h"

/* These three need the stack's lock, and a stack that has such a table. */

/* Moves the fresh probes into the ledger, or with NULL drops them. */
void tbk_probes_take(struct stack *stack, struct ledger *ledger);
void tbk_probes_copy(const struct stack *stack, struct ledger *copy);
bool tbk_probes_are_fresh(const struct stack *stack);

void tbk_probes_release(struct stack *stack);

/* Adds a thread's probes to the sheet of charged leaves. */
void tbk_probes_add_thread(struct profile *totals, const struct settled *settled);

#endif
