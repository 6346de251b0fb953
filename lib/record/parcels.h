/* What a coroutine did on a thread that it left with unnamed frames open. It waits there for the
 * names, which come when those frames stop on another thread. */
#ifndef TBK_RECORD_PARCELS_H
#define TBK_RECORD_PARCELS_H

#include "record/book.h"
#include "record/settled.h"

/* Under LOCK_BOOK, but the coroutine's runner writes the last two. */
struct parcel {
    struct parcel *next_of_stack, *next_in_lane;
    struct lane *lane;
    struct ledger *ledger; /* NULL once the lane has taken or dropped it */
    uint64_t still_open;
    tbk_account names[TBK_MAX_DEPTH]; /* by depth less one, for tbk_settled_take */
};

/* The stack's innermost frame is closing as this account. The stack has been entered. */
void tbk_parcels_name(struct stack *stack, tbk_account account);

/* The rest need LOCK_BOOK, and give false without memory. */

/* Leaves a copy of a suspended stack's ledger with its lane: as a parcel if need be, else among the
 * lane's departed figures. Its earlier parcels that have all their names join those too. */
bool tbk_parcels_leave(struct stack *stack, struct ledger *copy);

/* Adds a lane's parcels as they stand. */
bool tbk_parcels_add(struct settled *all, const struct lane *lane);

void tbk_parcels_drop(struct lane *lane);

#endif
