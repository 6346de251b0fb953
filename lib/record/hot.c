/* The frame calls. Each tries the hot path, which either does the whole job or changes nothing
 * and leaves it to the careful path in frames.c. */
#include <timebook.h>

#include "record/book.h"
#include "record/clock.h"
#include "record/counter.h"
#include "record/frames.h"

#define NEVER_INLINE static __attribute__((noinline))
#define CALL_SITE __builtin_return_address(0)

ALWAYS_INLINE bool on_counter(const struct stack *stack)
{
    return LIKELY(stack && SHARED_GET(stack->gate) == GATE_COUNTER);
}

/* Not positive unless the hot path may use the account. */
ALWAYS_INLINE int32_t hot_slot(const struct stack *stack, tbk_account account)
{
    return LIKELY((uint32_t)account < ACCOUNT_LIMIT) ? stack->slots[(uint32_t)account] : 0;
}

ALWAYS_INLINE bool steps_back(const struct stack *stack, uint64_t now)
{
    return (int64_t)(now - stack->ledger.journal.now) < 0;
}

ALWAYS_INLINE int start_at(struct stack *stack, tbk_account account, uint64_t ticks,
                           const void *site)
{
    struct ledger *ledger = &stack->ledger;
    uint64_t now = ticks - stack->offset;
    int32_t slot = account == TBK_NONE ? (int32_t)NO_SLOT : hot_slot(stack, account);
    if (UNLIKELY((account != TBK_NONE && slot <= 0) || ledger->journal.depth >= TBK_MAX_DEPTH ||
                 steps_back(stack, now)))
        return tbk_frames_start(account, ticks, site);
    uint64_t version = stack_begin_write(stack);
    if (UNLIKELY(!ledger_try_make_room(ledger))) {
        stack_end_write(stack, version);
        return tbk_frames_start(account, ticks, site);
    }
    SHARED_SET(ledger->journal.now, now);
    ledger_open(ledger, (uint32_t)slot, now, site);
    stack_end_write(stack, version);
    return 0;
}

ALWAYS_INLINE bool try_stop_at(struct stack *stack, tbk_account account, uint64_t ticks)
{
    struct ledger *ledger = &stack->ledger;
    uint64_t now = ticks - stack->offset, depth = ledger->journal.depth;
    int32_t slot = hot_slot(stack, account);
    if (UNLIKELY(slot <= 0 || depth <= stack->floor || steps_back(stack, now)))
        return false;
    struct frame *frame = ledger_frame(ledger, depth);
    if (UNLIKELY(frame->slot != NO_SLOT && frame->slot != (uint32_t)slot))
        return false;
    uint64_t version = stack_begin_write(stack);
    SHARED_SET(ledger->journal.now, now);
    ledger_close_in_ring(ledger, frame, depth, (uint32_t)slot, now);
    stack_end_write(stack, version);
    return true;
}

ALWAYS_INLINE int stop_at(struct stack *stack, tbk_account account, uint64_t ticks)
{
    return LIKELY(try_stop_at(stack, account, ticks)) ? 0 : tbk_frames_stop(account, ticks);
}

ALWAYS_INLINE int lap_at(struct stack *stack, tbk_account account, uint64_t ticks, const void *site)
{
    if (UNLIKELY(!try_stop_at(stack, account, ticks)))
        return tbk_frames_lap(account, ticks, site);
    return start_at(stack, TBK_NONE, ticks, site);
}

/* The other gates are out of line, so that the counter's path saves no registers for them. */

static enum gate gate_of(const struct stack *stack)
{
    return stack ? (enum gate)SHARED_GET(stack->gate) : GATE_SHUT;
}

NEVER_INLINE int start_otherwise(tbk_account account, struct stack *stack, const void *site)
{
    enum gate gate = gate_of(stack);
    if (gate == GATE_HALTED) {
        stack->started_in_halt++;
        return 0;
    }
    uint64_t ticks = tbk_clock_ticks();
    return gate == GATE_CLOCK ? start_at(stack, account, ticks, site)
                              : tbk_frames_start(account, ticks, site);
}

NEVER_INLINE int stop_otherwise(tbk_account account, struct stack *stack)
{
    enum gate gate = gate_of(stack);
    if (gate == GATE_HALTED && stack->started_in_halt > 0) {
        stack->started_in_halt--;
        return 0;
    }
    uint64_t ticks = tbk_clock_ticks();
    return gate == GATE_CLOCK ? stop_at(stack, account, ticks) : tbk_frames_stop(account, ticks);
}

NEVER_INLINE int lap_otherwise(tbk_account account, struct stack *stack, const void *site)
{
    uint64_t ticks = tbk_clock_ticks();
    return gate_of(stack) == GATE_CLOCK ? lap_at(stack, account, ticks, site)
                                        : tbk_frames_lap(account, ticks, site);
}

ALWAYS_INLINE int start(tbk_account account, const void *site)
{
    struct stack *stack = tbk_current_stack;
    if (on_counter(stack))
        return start_at(stack, account, counter_read(), site);
    return book_has_begun() ? start_otherwise(account, stack, site) : 0;
}

int tbk_start(void)
{
    return start(TBK_NONE, CALL_SITE);
}

int tbk_start_as(tbk_account account)
{
    return start(account, CALL_SITE);
}

tbk_account tbk_scope_open(tbk_account account)
{
    if (UNLIKELY(account == TBK_NONE || !book_has_begun()))
        return TBK_NONE;
    start(account, CALL_SITE);
    return account;
}

int tbk_stop(tbk_account account)
{
    struct stack *stack = tbk_current_stack;
    if (on_counter(stack))
        return stop_at(stack, account, counter_read());
    return book_has_begun() ? stop_otherwise(account, stack) : 0;
}

int tbk_lap(tbk_account account)
{
    struct stack *stack = tbk_current_stack;
    if (on_counter(stack))
        return lap_at(stack, account, counter_read(), CALL_SITE);
    return book_has_begun() ? lap_otherwise(account, stack, CALL_SITE) : 0;
}
