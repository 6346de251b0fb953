#include "record/frames.h"

#include <errno.h>
#include <stdlib.h>

#include "record/lanes.h"
#include "record/misuse.h"
#include "record/notes.h"
#include "record/parcels.h"
#include "record/plain.h"
#include "record/system_meters.h"

static bool can_name_frames(const struct stack *stack, tbk_account account)
{
    if (account <= TBK_WHOLE || account >= ACCOUNT_LIMIT)
        return false;
    return stack->slots[account] != 0 || tbk_accounts_claim(account);
}

uint32_t tbk_frames_slot(struct stack *stack, tbk_account account)
{
    if (stack->slots[account] == 0)
        stack->slots[account] = (int32_t)tbk_ledger_add_slot(&stack->ledger, account);
    return (uint32_t)abs(stack->slots[account]);
}

static tbk_account name_at(struct stack *stack, uint64_t depth)
{
    return stack->ledger.accounts[frame_slot(ledger_frame(&stack->ledger, depth))];
}

tbk_account tbk_frames_innermost(struct stack *stack)
{
    return name_at(stack, stack->ledger.journal.depth);
}

/* The depth of the innermost open frame of this name, or 0. */
static uint64_t depth_of(struct stack *stack, tbk_account account)
{
    uint64_t depth = stack->ledger.journal.depth;
    while (depth > 0 && name_at(stack, depth) != account)
        depth--;
    return depth;
}

int tbk_frames_close_as(struct stack *stack, tbk_account account)
{
    uint32_t slot = NO_SLOT;
    if (account != TBK_NONE) {
        tbk_notes_forget_closed_early(stack, account);
        slot = tbk_frames_slot(stack, account);
    }
    tbk_parcels_name(stack, account);
    tbk_ledger_close(&stack->ledger, slot);
    tbk_notes_expire(stack);
    return account != TBK_NONE && slot == NO_SLOT ? TBK_ERR_MEMORY : 0;
}

static int start(struct stack *stack, tbk_account account, const void *site)
{
    if (stack->timeline.orders.halted) {
        stack->started_in_halt++;
        return 0;
    }
    bool named = can_name_frames(stack, account);
    if (named)
        tbk_notes_forget_closed_early(stack, account);
    if (stack->ledger.journal.depth == TBK_MAX_DEPTH) {
        stack->too_deep++;
        tbk_notes_add(stack, NOTE_TOO_DEEP, named ? account : TBK_NONE);
        return tbk_misuse(MISUSE_TOO_DEEP, named ? account : TBK_NONE);
    }
    uint32_t slot = named ? tbk_frames_slot(stack, account) : NO_SLOT;
    tbk_ledger_open(&stack->ledger, slot, site);
    if (named || account == TBK_NONE)
        return named && slot == NO_SLOT ? TBK_ERR_MEMORY : 0;
    tbk_notes_add(stack, NOTE_INVALID_START, TBK_NONE);
    return tbk_misuse(MISUSE_INVALID_ACCOUNT, account);
}

/* Rule 5: closes the frames inside the one at this depth, and then that one. */
static int close_down_to(struct stack *stack, uint64_t depth)
{
    _Static_assert(ACCOUNT_LIMIT <= UINT16_MAX, "an account fits");
    uint16_t *early = stack->closed_early;
    size_t count = 0;
    for (const struct note *note = stack->notes; note < stack->notes + stack->note_count; note++)
        if (note->kind == NOTE_TOO_DEEP && note->account != TBK_NONE &&
            tbk_frames_slot(stack, note->account) != NO_SLOT)
            early[count++] = (uint16_t)note->account;
    stack->too_deep = 0;
    while (stack->ledger.journal.depth > depth) {
        tbk_account name = tbk_frames_innermost(stack);
        tbk_frames_close_as(stack, name);
        tbk_misuse(MISUSE_MISSED_STOP, name);
        if (name != TBK_NONE)
            early[count++] = (uint16_t)name;
    }
    tbk_frames_close_as(stack, tbk_frames_innermost(stack));
    while (count > 0)
        tbk_notes_add(stack, NOTE_CLOSED_EARLY, early[--count]);
    return TBK_ERR_MISSED_STOP;
}

/* A stop pairs with an unrecorded frame, unless none of them can be the one meant and a recorded
 * one is. Then their stops were missed, and must not hold the stack at its limit for good. */
static int stop_too_deep(struct stack *stack, tbk_account account, bool named)
{
    if (!tbk_notes_take(stack, NOTE_TOO_DEEP, account)) {
        if (tbk_notes_take(stack, NOTE_TOO_DEEP, TBK_NONE))
            tbk_misuse_amend(MISUSE_TOO_DEEP, TBK_NONE, MISUSE_TOO_DEEP,
                             named ? account : TBK_NONE);
        else if (named && depth_of(stack, account) > 0)
            return close_down_to(stack, depth_of(stack, account));
    }
    stack->too_deep--;
    tbk_notes_expire(stack);
    return named || account == TBK_NONE ? 0 : tbk_misuse(MISUSE_INVALID_ACCOUNT, account);
}

/* The scheduler's and the poller's own frame is not the program's to stop. */
static bool has_programs_frame(const struct stack *stack)
{
    return stack->ledger.journal.depth > (stack->runtimes_account ? 1 : 0);
}

static int stop_invalid(struct stack *stack, tbk_account account)
{
    bool counted_at_start = tbk_notes_take(stack, NOTE_INVALID_START, TBK_NONE);
    if (has_programs_frame(stack))
        tbk_frames_close_as(stack, tbk_frames_innermost(stack));
    return counted_at_start ? TBK_ERR_ACCOUNT : tbk_misuse(MISUSE_INVALID_ACCOUNT, account);
}

/* The rules are those in the contract of tbk_stop, in their order. */
static int stop_by_the_rules(struct stack *stack, tbk_account account)
{
    bool named = can_name_frames(stack, account);
    if (stack->too_deep > 0)
        return stop_too_deep(stack, account, named);
    if (!named && account != TBK_NONE)
        return stop_invalid(stack, account);

    tbk_account innermost = tbk_frames_innermost(stack);
    if (named && innermost == account)
        return tbk_frames_close_as(stack, account);
    if (tbk_notes_take(stack, NOTE_CLOSED_EARLY, account)) {
        tbk_misuse_amend(MISUSE_MISSED_STOP, account, MISUSE_OVERLAP, account);
        return TBK_ERR_OVERLAP;
    }
    if (!has_programs_frame(stack))
        return tbk_misuse(MISUSE_NO_START, account);
    if (!named || innermost == TBK_NONE)
        return tbk_frames_close_as(stack, account);
    uint64_t depth = depth_of(stack, account);
    if (depth > 0)
        return close_down_to(stack, depth);
    tbk_frames_close_as(stack, innermost);
    return tbk_misuse(MISUSE_WRONG_NAME, innermost);
}

static int stop(struct stack *stack, tbk_account account)
{
    if (stack->started_in_halt > 0) {
        stack->started_in_halt--;
        return 0;
    }
    int status = stop_by_the_rules(stack, account);
    return stack->timeline.orders.halted ? 0 : status;
}

enum step { STEP_STOP = 1, STEP_START = 2 };

/* With details on, a step that the hot path would take needs only the lock, and not the rules. */
ALWAYS_INLINE bool try_plain_step(struct stack *stack, unsigned steps, tbk_account account,
                                  uint64_t ticks, uint32_t meters, const void *site)
{
    struct ledger *ledger = &stack->ledger;
    uint64_t now = ticks - stack->offset, depth = ledger->journal.depth;
    int32_t slot = hot_slot(stack, account);
    bool is_plain =
        steps & STEP_STOP
            ? depth > stack->floor &&
                  may_close(stack, frame_slot(ledger_frame(ledger, depth)), slot, now)
            : (slot > 0 || account == TBK_NONE) && depth < TBK_MAX_DEPTH && !steps_back(stack, now);
    if (UNLIKELY(!is_plain || meters != stack->readings_valid))
        return false;
    stack_lock(stack);
    is_plain = SHARED_GET(stack->gate) == GATE_DETAILED;
    if (LIKELY(is_plain)) {
        ledger->journal.now = now;
        stack_apply_readings(stack, meters);
        if (ledger->details.phase != NO_PHASE)
            ledger->details.phase = SHARED_GET(stack->book->phase);
        if (steps & STEP_STOP)
            tbk_ledger_close(ledger, (uint32_t)slot);
        if (steps & STEP_START)
            tbk_ledger_open(ledger, steps & STEP_STOP ? NO_SLOT : (uint32_t)slot, site);
        stack->floor = ledger->pinned > stack->floor ? ledger->pinned : stack->floor;
    }
    stack_unlock(stack);
    return is_plain;
}

static int take_steps(struct stack *stack, unsigned steps, tbk_account account, uint64_t ticks,
                      uint32_t meters, const void *site)
{
    tbk_stack_enter_with_readings(stack, ticks, meters);
    int status = steps & STEP_STOP ? stop(stack, account) : 0;
    if (steps & STEP_START) {
        int started = start(stack, steps & STEP_STOP ? TBK_NONE : account, site);
        status = status ? status : started;
    }
    tbk_stack_leave(stack);
    return status;
}

/* The program's frames must not suffer for an allocator's. So the stop of a refused start is kept
 * off the hot path, and a frame that the hot path opened is discarded once that is possible. */
NEVER_INLINE int refuse(unsigned steps)
{
    struct stack *stack = tbk_current_stack;
    if (stack)
        stack_set_gate(stack, GATE_SHUT);
    if (steps == STEP_START)
        tbk_busy.refused_starts++;
    else if (steps == STEP_STOP && tbk_busy.refused_starts > 0)
        tbk_busy.refused_starts--;
    else if (steps == STEP_STOP && stack && stack->started_in_halt > 0)
        stack->started_in_halt--;
    else if (steps == STEP_STOP && stack)
        SHARED_SET(stack->refused_stops, stack->refused_stops + 1);
    return TBK_ERR_STATE;
}

void tbk_frames_discard_refused(struct stack *stack)
{
    for (; stack->refused_stops > 0; SHARED_SET(stack->refused_stops, stack->refused_stops - 1))
        if (has_programs_frame(stack))
            tbk_frames_close_as(stack, TBK_NONE);
}

ALWAYS_INLINE int carefully(unsigned steps, tbk_account account, uint64_t ticks, const void *site)
{
    if (is_reentered())
        return refuse(steps);
    int callers_errno = errno;
    int status = TBK_ERR_MEMORY;
    struct stack *stack = LIKELY(tbk_current_stack) ? tbk_current_stack : tbk_own_stack();
    if (LIKELY(stack)) {
        uint32_t meters = meters_read(stack->readings);
        bool done = SHARED_GET(stack->gate) == GATE_DETAILED &&
                    try_plain_step(stack, steps, account, ticks, meters, site);
        status = done ? 0 : take_steps(stack, steps, account, ticks, meters, site);
    }
    errno = callers_errno;
    return status;
}

int tbk_frames_start(tbk_account account, uint64_t ticks, const void *site)
{
    return carefully(STEP_START, account, ticks, site);
}

int tbk_frames_stop(tbk_account account, uint64_t ticks)
{
    return carefully(STEP_STOP, account, ticks, NULL);
}

int tbk_frames_lap(tbk_account account, uint64_t ticks, const void *site)
{
    return carefully(STEP_STOP | STEP_START, account, ticks, site);
}

void tbk_frames_close_all(struct stack *stack)
{
    stack->too_deep = 0;
    while (stack->ledger.journal.depth > 0) {
        if (tbk_frames_innermost(stack) != stack->runtimes_account)
            tbk_misuse_in(stack->book, MISUSE_MISSED_STOP, tbk_frames_innermost(stack));
        tbk_frames_close_as(stack, tbk_frames_innermost(stack));
    }
}
