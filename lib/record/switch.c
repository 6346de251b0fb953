#include "record/switch.h"

#include "record/frames.h"

/* The scheduler's and the poller's time is a frame, which lasts as long as any inside it. */
static void suspend(struct stack *stack, uint64_t ticks)
{
    tbk_stack_enter_metered(stack, ticks);
    if (stack->runtimes_account && stack->ledger.journal.depth == 1 &&
        tbk_frames_innermost(stack) == stack->runtimes_account)
        tbk_frames_close_as(stack,
                            book_has_begun(stack->book) ? stack->runtimes_account : TBK_NONE);
    stack->timeline.suspended = true;
    stack->readings_valid = 0;
    tbk_stack_leave(stack);
}

void tbk_lane_switch(struct lane *lane, struct stack *stack, uint64_t ticks)
{
    if (stack == lane->running)
        return;
    struct stack *earlier = lane->running;
    suspend(earlier, ticks);
    SHARED_SET(lane->running, stack);
    if (tbk_current_stack == earlier)
        tbk_current_stack = stack;
    /* Only now, since a probe follows the lane to it, and the next to claim it may destroy it.
     */
    __atomic_store_n(&earlier->is_claimed, false, __ATOMIC_RELEASE);
    lane->has_switched = true;
    tbk_stack_enter_metered(stack, ticks);
    stack->timeline.suspended = false;
    if (stack->runtimes_account && stack->ledger.journal.depth == 0)
        tbk_ledger_open(&stack->ledger, tbk_frames_slot(stack, stack->runtimes_account), NULL);
    tbk_stack_leave(stack);
}
