/* A thread's own figures, where they take a copy of its books: with coroutines, or for meters. */
#include "record/read_lane.h"

#include "profile/environment.h"
#include "record/book_lock.h"
#include "record/details_snapshot.h"
#include "record/locks.h"
#include "record/meters.h"
#include "record/misuse.h"

/* False without memory. It stays empty if the thread has recorded nothing. */
static bool settle_own_lane(struct settled *all, bool *is_timing)
{
    *all = (struct settled){0};
    struct lane *lane = tbk_current_stack ? tbk_current_stack->lane : NULL;
    if (!lane || !book_has_begun(lane->book))
        return true;
    tbk_lock_books();
    bool settled = tbk_lane_settle(lane, tbk_locked_ticks(), all);
    *is_timing = lane == lane->book->timing_lane;
    tbk_unlock(LOCK_BOOK);
    return settled;
}

uint64_t tbk_read_lane(tbk_account first, tbk_account last, tbk_figure figure)
{
    struct settled all;
    bool is_timing = false;
    uint64_t sum = 0;
    if (settle_own_lane(&all, &is_timing) && all.ledger) {
        const struct ledger *ledger = all.ledger;
        for (uint32_t slot = 1; slot < ledger->slots; slot++)
            if (ledger->accounts[slot] >= first && ledger->accounts[slot] <= last &&
                strcmp(all.names[slot], OPEN_ACCOUNT) != 0)
                sum += tally_figure(&ledger->tallies[slot], figure);
        if (is_timing && figure != TBK_CALLS)
            sum += tbk_time_outside_frames(ledger, first, last);
    }
    tbk_settled_release(&all);
    return sum;
}

int tbk_read_meters(tbk_account account, uint64_t *calls, double self[TBK_MAX_METERS],
                    double inclusive[TBK_MAX_METERS])
{
    if (is_reentered())
        return TBK_ERR_STATE;
    if (!calls || !self || !inclusive)
        return tbk_misuse(MISUSE_BAD_ARGUMENT, account);
    if (!tbk_account_name(account))
        return tbk_misuse(MISUSE_INVALID_ACCOUNT, account);
    struct callers_environment callers = tbk_environment_enter();
    tbk_catch_up_meters();
    struct settled all;
    bool is_timing = false, settled = settle_own_lane(&all, &is_timing);
    uint32_t slot = settled ? tbk_settled_slot(&all, account) : NO_SLOT;
    uint32_t meters = settled && all.ledger ? all.ledger->details.meters : 0;
    *calls = slot == NO_SLOT || !all.ledger ? 0 : all.ledger->tallies[slot].calls;
    for (uint32_t meter = 0; meter < TBK_MAX_METERS; meter++) {
        self[meter] = inclusive[meter] = 0;
        if (meter < meters) {
            struct metered counted = tbk_settled_meter(&all, account, slot, meter, is_timing);
            self[meter] = meter_in_unit(meter, counted.self);
            inclusive[meter] = meter_in_unit(meter, counted.inclusive);
        }
    }
    tbk_settled_release(&all);
    tbk_environment_leave(&callers);
    return settled ? 0 : TBK_ERR_MEMORY;
}
