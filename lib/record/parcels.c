#include "record/parcels.h"

#include <stdlib.h>

/* For one coroutine. Older ones stop waiting, and keep their time under "(open)". */
enum { MAX_PARCELS = 64 };

void tbk_parcels_name(struct stack *stack, tbk_account account)
{
    uint64_t depth = stack->ledger.journal.depth;
    for (struct parcel *parcel = stack->parcels; parcel; parcel = parcel->next_of_stack) {
        if (parcel->still_open == depth) {
            SHARED_SET(parcel->names[depth - 1], account);
            parcel->still_open--;
        }
    }
}

static bool waits_for_names(const struct ledger *ledger, uint64_t still_open)
{
    for (uint64_t depth = 1; depth <= still_open; depth++)
        if (frame_slot(ledger_frame(ledger, depth)) == NO_SLOT)
            return true;
    return false;
}

static bool add_to_departed(struct lane *lane, struct ledger *ledger, const tbk_account *names)
{
    if (!lane->departed)
        lane->departed = calloc(1, sizeof *lane->departed);
    if (lane->departed)
        return tbk_settled_take(lane->departed, ledger, false, names);
    tbk_stack_destroy_copy(ledger);
    return false;
}

static bool deliver(struct parcel *parcel)
{
    struct parcel **link = &parcel->lane->parcels;
    while (*link != parcel)
        link = &(*link)->next_in_lane;
    *link = parcel->next_in_lane;
    return add_to_departed(parcel->lane, parcel->ledger, parcel->names);
}

static bool deliver_finished(struct stack *stack)
{
    bool delivered = true;
    int kept = 0;
    for (struct parcel **link = &stack->parcels, *parcel; (parcel = *link);) {
        if (parcel->ledger && waits_for_names(parcel->ledger, parcel->still_open) &&
            ++kept < MAX_PARCELS) {
            link = &parcel->next_of_stack;
            continue;
        }
        *link = parcel->next_of_stack;
        delivered &= !parcel->ledger || deliver(parcel);
        free(parcel);
    }
    return delivered;
}

bool tbk_parcels_leave(struct stack *stack, struct ledger *copy)
{
    bool delivered = deliver_finished(stack);
    if (!copy)
        return delivered;
    struct lane *lane = stack->lane;
    bool waits = waits_for_names(copy, copy->journal.depth);
    struct parcel *parcel = waits ? malloc(sizeof *parcel) : NULL;
    if (!parcel)
        return add_to_departed(lane, copy, NULL) && delivered && !waits;
    *parcel = (struct parcel){stack->parcels, lane->parcels, lane, copy, copy->journal.depth, {0}};
    stack->parcels = lane->parcels = parcel;
    return delivered;
}

bool tbk_parcels_add(struct settled *all, const struct lane *lane)
{
    for (const struct parcel *parcel = lane->parcels; parcel; parcel = parcel->next_in_lane) {
        struct ledger *copy = calloc(1, sizeof *copy);
        if (!copy || !tbk_ledger_clone(copy, parcel->ledger)) {
            tbk_stack_destroy_copy(copy);
            return false;
        }
        tbk_ledger_refresh(copy, parcel->ledger);
        if (!tbk_settled_take(all, copy, false, parcel->names))
            return false;
    }
    return true;
}

void tbk_parcels_drop(struct lane *lane)
{
    for (; lane->parcels; lane->parcels = lane->parcels->next_in_lane) {
        tbk_stack_destroy_copy(lane->parcels->ledger);
        lane->parcels->ledger = NULL;
    }
}
