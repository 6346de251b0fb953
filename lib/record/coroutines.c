/* A coroutine is a stack. It belongs to the lane of the thread that ran it last. */
#include <errno.h>
#include <timebook/coroutines.h>

#include "profile/environment.h"
#include "record/book_lock.h"
#include "record/clock.h"
#include "record/lanes.h"
#include "record/locks.h"
#include "record/misuse.h"
#include "record/switch.h"

static struct stack *stack_of(tbk_coroutine *coroutine)
{
    return (void *)coroutine;
}

tbk_coroutine *tbk_coroutine_create(void)
{
    if (is_reentered())
        return NULL;
    struct tbk_book *book = current_book();
    tbk_lock_books();
    struct stack *stack = tbk_lane_add_stack(&book->spare_lane, true);
    book->coroutines += stack != NULL;
    tbk_unlock(LOCK_BOOK);
    return (void *)stack;
}

/* Whoever gets this may touch the stack, until it is suspended again. */
static bool claim(struct stack *stack)
{
    return !__atomic_exchange_n(&stack->is_claimed, true, __ATOMIC_ACQUIRE);
}

int tbk_coroutine_destroy(tbk_coroutine *coroutine)
{
    struct stack *stack = stack_of(coroutine);
    if (!stack)
        return 0;
    if (is_reentered())
        return TBK_ERR_STATE;
    if (!claim(stack))
        return tbk_misuse(MISUSE_BAD_SWITCH, TBK_NONE);
    struct callers_environment callers = tbk_environment_enter();
    tbk_lock_books();
    stack->book->coroutines--;
    tbk_lane_end_stack(stack);
    tbk_unlock(LOCK_BOOK);
    tbk_environment_leave(&callers);
    return 0;
}

static void move_here(struct stack *stack, struct lane *lane)
{
    struct callers_environment callers = tbk_environment_enter();
    tbk_lock_books();
    tbk_lane_hand_over(stack, lane);
    tbk_unlock(LOCK_BOOK);
    tbk_environment_leave(&callers);
}

static int switch_to(struct lane *lane, struct stack *stack)
{
    if (stack == lane->running)
        return 0;
    if (stack != lane->own && !claim(stack))
        return tbk_misuse(MISUSE_BAD_SWITCH, TBK_NONE);
    if (SHARED_GET(stack->lane) != lane)
        move_here(stack, lane);
    tbk_lane_switch(lane, stack, book_has_begun(lane->book) ? tbk_clock_ticks() : 0);
    return 0;
}

static struct stack *runtimes_stack(struct lane *lane, struct stack **stack, const char *name)
{
    if (!*stack) {
        tbk_account account = tbk_accounts_internal(name);
        tbk_lock_books();
        *stack = account == TBK_NONE ? NULL : tbk_lane_add_stack(lane, true);
        if (*stack)
            (*stack)->runtimes_account = account;
        tbk_unlock(LOCK_BOOK);
    }
    return *stack;
}

enum target { COROUTINE, SCHEDULER, POLLER };

static int switch_to_target(enum target target, struct stack *stack)
{
    if (is_reentered())
        return TBK_ERR_STATE;
    int callers_errno = errno, status = TBK_ERR_MEMORY;
    struct lane *lane = tbk_own_stack() ? tbk_current_stack->lane : NULL;
    if (lane && target == COROUTINE)
        stack = stack ? stack : lane->own;
    else if (lane)
        stack = target == SCHEDULER ? runtimes_stack(lane, &lane->scheduler, "(scheduler)")
                                    : runtimes_stack(lane, &lane->poller, "(poller)");
    if (lane && stack)
        status = stack->book == lane->book ? switch_to(lane, stack)
                                           : tbk_misuse(MISUSE_BAD_ARGUMENT, TBK_NONE);
    errno = callers_errno;
    return status;
}

int tbk_switch_to(tbk_coroutine *coroutine)
{
    return switch_to_target(COROUTINE, stack_of(coroutine));
}

int tbk_switch_to_scheduler(void)
{
    return switch_to_target(SCHEDULER, NULL);
}

int tbk_switch_to_poller(void)
{
    return switch_to_target(POLLER, NULL);
}
