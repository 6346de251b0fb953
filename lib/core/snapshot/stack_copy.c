#include "core/snapshot/stack_copy.h"

#include <time.h>

/* An owner that was preempted while writing is back well within this. One that a debugger holds,
 * or that a signal handler took away, must not hang the report. */
enum { COPY_PAUSE_NANOSECONDS = 100000, COPY_TRIES = 20000 };

/* Every write on the hot path moves one of these, and the depth cannot come back unless the cursor
 * moves. The cursor itself comes back only under the lock. */
static uint64_t progress_of(const struct ledger *ledger)
{
    uint64_t charges = __atomic_load_n(&ledger->charges.writes, __ATOMIC_ACQUIRE);
    uint64_t depth = __atomic_load_n(&ledger->journal.depth, __ATOMIC_ACQUIRE);
    uint64_t cursor = __atomic_load_n(&ledger->journal.cursor, __ATOMIC_ACQUIRE);
    return (ledger->earlier_turns + cursor + charges) * (TBK_MAX_DEPTH + 1) + depth;
}

static bool refresh_between_writes(struct ledger *copy, struct stack *stack)
{
    const struct ledger *ledger = &stack->ledger;
    uint64_t progress = 0;
    for (int try = 0; try < COPY_TRIES; try++) {
        progress = progress_of(ledger);
        if (!stack_is_being_written(stack)) {
            tbk_ledger_refresh(copy, ledger);
            __atomic_thread_fence(__ATOMIC_ACQUIRE);
            if (!stack_is_being_written(stack) && progress_of(ledger) == progress)
                return true;
        } else if (stack->orphaned || stack == current_stack() || stack->stuck_at == progress + 1) {
            break;
        } else {
            nanosleep(&(struct timespec){.tv_nsec = COPY_PAUSE_NANOSECONDS}, NULL);
        }
    }
    stack->stuck_at = progress + 1;
    return false;
}

static void bring_up_to_date(struct ledger *copy, const struct stack *stack, uint64_t ticks)
{
    struct timeline timeline = stack->timeline;
    ledger_settle(copy);
    timeline_advance(&timeline, copy, ticks);
    for (uint64_t left = SHARED_GET(stack->refused_stops); left > 0 && copy->journal.depth > 0;
         left--)
        tbk_ledger_close(copy, NO_SLOT);
    EACH_RECORDER(completes_copy, (stack, copy));
}

struct ledger *tbk_stack_copy(struct stack *stack, uint64_t ticks, bool *no_memory)
{
    stack_lock(stack);
    stack_shut(stack);
    struct ledger *copy = tbk_ledger_clone(&stack->ledger);
    bool is_whole = copy && refresh_between_writes(copy, stack);
    if (is_whole)
        bring_up_to_date(copy, stack, ticks);
    stack_unlock(stack);
    *no_memory |= !copy;
    if (is_whole)
        return copy;
    tbk_ledger_destroy_copy(copy);
    return NULL;
}
