/* The frame calls. Each tries the hot path, which either does the whole job or changes nothing
 * and leaves it to the careful path in frames.c. */
#include <timebook.h>

#include "record/book.h"
#include "record/clock.h"
#include "record/counter.h"
#include "record/frames.h"
#include "record/plain.h"
#include "record/samples.h"

#define CALL_SITE __builtin_return_address(0)

/* On a cache line of its own, so that its cost does not move with the code before it. */
#define HOT_ENTRY __attribute__((aligned(64)))

/* Ends a start whose write has begun, when the oldest frame was not as predicted. */
NEVER_INLINE int start_unpredicted(struct stack *stack, uint32_t slot, const void *site)
{
    struct ledger *ledger = &stack->ledger;
    struct journal *journal = &ledger->journal;
    const struct frame *oldest = ledger_place(ledger, journal->started);
    if (oldest->tag != TAG_POSTED) {
        struct node *node =
            frame_is_open(oldest) ? NULL : tbk_tree_visit_known(&ledger->tree, oldest->tag);
        if (!node) {
            stack_end_write(stack);
            return tbk_frames_start(ledger->accounts[slot], journal->now + stack->offset, site);
        }
        ledger_post(ledger, oldest, oldest->tag, node);
    }
    ledger_open(ledger, journal->started, journal->depth + 1, slot, journal->now, site);
    SHARED_ADD(journal->depth, 1);
    stack_end_write(stack);
    return 0;
}

ALWAYS_INLINE bool try_make_room(struct ledger *ledger, uint64_t started)
{
    const struct frame *oldest = ledger_place(ledger, started);
    uint32_t tag = oldest->tag;
    struct node *node = tree_visit_as_before(&ledger->tree, tag);
    if (UNLIKELY(!node))
        return tag == TAG_POSTED;
    ledger_post(ledger, oldest, tag, node);
    return true;
}

/* The depth is below the limit. */
ALWAYS_INLINE int start_at(struct stack *stack, tbk_account account, uint64_t ticks,
                           const void *site)
{
    struct ledger *ledger = &stack->ledger;
    uint64_t now = ticks - stack->offset;
    int32_t slot = account == TBK_NONE ? (int32_t)NO_SLOT : hot_slot(stack, account);
    if (UNLIKELY((account != TBK_NONE && slot <= 0) || steps_back(stack, now)))
        return tbk_frames_start(account, ticks, site);
    stack_begin_write(stack);
    SHARED_SET(ledger->journal.now, now);
    uint64_t started = ledger->journal.started;
    if (UNLIKELY(!try_make_room(ledger, started)))
        return start_unpredicted(stack, (uint32_t)slot, site);
    uint64_t depth = ledger->journal.depth + 1;
    ledger_open(ledger, started, depth, (uint32_t)slot, now, site);
    SHARED_SET(ledger->journal.depth, depth);
    stack_end_write(stack);
    return 0;
}

/* If the hot path can close the innermost frame, it begins a write and does, but for the depth. */
ALWAYS_INLINE bool try_close(struct stack *stack, tbk_account account, uint64_t now, uint64_t depth)
{
    struct ledger *ledger = &stack->ledger;
    int32_t slot = hot_slot(stack, account);
    struct frame *frame = ledger_frame(ledger, depth);
    uint32_t named = frame->tag & (TAG_LABEL | TAG_CHARGED); /* so that charges are a mismatch */
    if (UNLIKELY(!may_close(stack, named, slot, now)))
        return false;
    stack_begin_write(stack);
    SHARED_SET(ledger->journal.now, now);
    ledger_close(ledger, frame, depth, (uint32_t)slot, now);
    return true;
}

/* Closes the innermost frame if nothing but its charges stood in the way. If some of those are
 * left, the careful path closes it under the same name. */
ALWAYS_INLINE bool try_stop_charged(struct stack *stack, tbk_account account, uint64_t ticks)
{
    struct ledger *ledger = &stack->ledger;
    uint64_t depth = ledger->journal.depth, now = ticks - stack->offset;
    struct frame *frame = ledger_frame(ledger, depth);
    int32_t slot = hot_slot(stack, account);
    if (!may_close(stack, frame_slot(frame), slot, now))
        return false;
    stack_begin_write(stack);
    bool booked = charges_try_book(&ledger->charges, depth, (uint32_t)slot);
    if (LIKELY(booked)) {
        SHARED_SET(ledger->journal.now, now);
        ledger_close(ledger, frame, depth, (uint32_t)slot, now);
        SHARED_SET(ledger->journal.depth, depth - 1);
    } else {
        SHARED_ADD(ledger->charges.writes, 1);
    }
    stack_end_write(stack);
    return booked;
}

NEVER_INLINE int stop_refused(tbk_account account, struct stack *stack, uint64_t ticks)
{
    return try_stop_charged(stack, account, ticks) ? 0 : tbk_frames_stop(account, ticks);
}

NEVER_INLINE int lap_refused(tbk_account account, struct stack *stack, uint64_t ticks,
                             const void *site)
{
    return try_stop_charged(stack, account, ticks) ? start_at(stack, TBK_NONE, ticks, site)
                                                   : tbk_frames_lap(account, ticks, site);
}

/* For these two the depth is above the floor. */
ALWAYS_INLINE int stop_at(struct stack *stack, tbk_account account, uint64_t ticks, uint64_t depth)
{
    if (UNLIKELY(!try_close(stack, account, ticks - stack->offset, depth)))
        return stop_refused(account, stack, ticks);
    SHARED_SET(stack->ledger.journal.depth, depth - 1);
    stack_end_write(stack);
    return 0;
}

ALWAYS_INLINE int lap_at(struct stack *stack, tbk_account account, uint64_t ticks, uint64_t depth,
                         const void *site)
{
    struct ledger *ledger = &stack->ledger;
    uint64_t now = ticks - stack->offset;
    if (UNLIKELY(!try_close(stack, account, now, depth)))
        return lap_refused(account, stack, ticks, site);
    uint64_t started = ledger->journal.started;
    if (UNLIKELY(!try_make_room(ledger, started))) {
        SHARED_SET(ledger->journal.depth, ledger->journal.depth - 1);
        return start_unpredicted(stack, NO_SLOT, site);
    }
    ledger_open(ledger, started, ledger->journal.depth, NO_SLOT, now, site);
    stack_end_write(stack);
    return 0;
}

/* The other gates are out of line, so that the counter's path saves no registers for them. */

static enum gate gate_of(const struct stack *stack)
{
    return stack ? (enum gate)SHARED_GET(stack->gate) : GATE_SHUT;
}

static bool may_close_on_clock(const struct stack *stack)
{
    return gate_of(stack) == GATE_CLOCK && stack->ledger.journal.depth > stack->floor;
}

NEVER_INLINE int start_otherwise(tbk_account account, struct stack *stack, const void *site)
{
    enum gate gate = gate_of(stack);
    if (gate == GATE_HALTED) {
        stack->started_in_halt++;
        return 0;
    }
    uint64_t ticks = clock_read();
    if (gate == GATE_CLOCK && stack->ledger.journal.depth < TBK_MAX_DEPTH)
        return start_at(stack, account, ticks, site);
    return tbk_frames_start(account, ticks, site);
}

NEVER_INLINE int stop_otherwise(tbk_account account, struct stack *stack)
{
    if (gate_of(stack) == GATE_HALTED && stack->started_in_halt > 0) {
        stack->started_in_halt--;
        return 0;
    }
    uint64_t ticks = clock_read();
    if (may_close_on_clock(stack))
        return stop_at(stack, account, ticks, stack->ledger.journal.depth);
    return tbk_frames_stop(account, ticks);
}

NEVER_INLINE int lap_otherwise(tbk_account account, struct stack *stack, const void *site)
{
    uint64_t ticks = clock_read();
    if (may_close_on_clock(stack))
        return lap_at(stack, account, ticks, stack->ledger.journal.depth, site);
    return tbk_frames_lap(account, ticks, site);
}

/* One load says no for a process that is switched off. */
ALWAYS_INLINE bool is_recording(const struct stack *stack)
{
    return UNLIKELY(SHARED_GET(tbk_process.any_begun)) &&
           book_has_begun(stack ? stack->book : &tbk_default_book);
}

ALWAYS_INLINE bool may_open_on_counter(const struct stack *stack)
{
    return LIKELY(stack && stack->ledger.journal.depth < SHARED_GET(stack->counter_ceiling));
}

ALWAYS_INLINE int start(tbk_account account)
{
    struct stack *stack = tbk_current_stack;
    if (may_open_on_counter(stack))
        return start_at(stack, account, counter_read(), CALL_SITE);
    return LIKELY(!is_recording(stack)) ? 0 : start_otherwise(account, stack, CALL_SITE);
}

HOT_ENTRY int tbk_start(void)
{
    return start(TBK_NONE);
}

HOT_ENTRY int tbk_start_as(tbk_account account)
{
    return start(account);
}

HOT_ENTRY tbk_account tbk_scope_open(tbk_account account)
{
    if (UNLIKELY(account == TBK_NONE || !is_recording(tbk_current_stack)))
        return TBK_NONE;
    start(account);
    return account;
}

HOT_ENTRY int tbk_stop(tbk_account account)
{
    struct stack *stack = tbk_current_stack;
    uint64_t depth = stack ? stack->ledger.journal.depth : 0;
    if (LIKELY(stack && depth > SHARED_GET(stack->counter_floor)))
        return stop_at(stack, account, counter_read(), depth);
    return LIKELY(!is_recording(stack)) ? 0 : stop_otherwise(account, stack);
}

NEVER_INLINE int stop_items_otherwise(tbk_account account, uint64_t items)
{
    return tbk_samples_stop(account, items, clock_read(), NULL);
}

HOT_ENTRY int tbk_stop_items(tbk_account account, uint64_t items)
{
    struct stack *stack = tbk_current_stack;
    uint64_t depth = stack ? stack->ledger.journal.depth : 0;
    if (UNLIKELY(!stack || depth <= SHARED_GET(stack->counter_floor)))
        return LIKELY(!is_recording(stack)) ? 0 : stop_items_otherwise(account, items);
    uint64_t ticks = counter_read(), now = ticks - stack->offset;
    uint64_t length = now - ledger_frame(&stack->ledger, depth)->start;
    if (UNLIKELY(!try_close(stack, account, now, depth)))
        return tbk_samples_stop(account, items, ticks, NULL);
    SHARED_SET(stack->ledger.journal.depth, depth - 1);
    stack_end_write(stack);
    return LIKELY(inbox_try_add(stack->lane->inbox, account, items, length))
               ? 0
               : tbk_samples_add_frame(account, items, length);
}

HOT_ENTRY int tbk_lap(tbk_account account)
{
    struct stack *stack = tbk_current_stack;
    uint64_t depth = stack ? stack->ledger.journal.depth : 0;
    if (LIKELY(stack && depth > SHARED_GET(stack->counter_floor)))
        return lap_at(stack, account, counter_read(), depth, CALL_SITE);
    return LIKELY(!is_recording(stack)) ? 0 : lap_otherwise(account, stack, CALL_SITE);
}
