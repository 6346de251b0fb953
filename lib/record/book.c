#include "record/book.h"

#include <stdlib.h>
#include <string.h>

#include "profile/environment.h"
#include "record/clock.h"
#include "record/frames.h"
#include "record/locks.h"
#include "record/misuse.h"
#include "record/snapshot.h"
#include "record/world.h"

struct book tbk_book;

static pthread_key_t thread_end;
static bool has_thread_end;

static bool switched_on(const char *variable)
{
    const char *value = getenv(variable);
    return value && value[0] != '\0' && strcmp(value, "0") != 0;
}

static void unlist(const struct stack *stack)
{
    struct stack **link = &tbk_book.stacks;
    while (*link != stack)
        link = &(*link)->next;
    *link = stack->next;
}

/* An ended thread leaves only its share in one spread per account. The timing thread keeps its
 * stack, since WHOLE runs on. */
static void end_thread(void *argument)
{
    struct stack *stack = argument;
    struct callers_environment callers = tbk_environment_enter();
    tbk_lock(LOCK_BOOK);
    tbk_stack_enter(stack, tbk_clock_ticks());
    tbk_frames_close_all(stack);
    tbk_stack_leave(stack);
    if (stack != tbk_book.timing_stack) {
        tbk_snapshot_ended_thread(&stack->ledger);
        unlist(stack);
        tbk_stack_destroy(stack);
        tbk_current_stack = NULL;
    }
    tbk_unlock(LOCK_BOOK);
    tbk_environment_leave(&callers);
}

static struct stack *add_stack(uint64_t ticks)
{
    struct stack *stack = tbk_stack_create(&tbk_book.orders, ticks);
    if (!stack)
        return NULL;
    /* Without its handler a stack merely outlives its thread. */
    if (has_thread_end)
        pthread_setspecific(thread_end, stack);
    stack->next = tbk_book.stacks;
    tbk_book.stacks = tbk_current_stack = stack;
    return stack;
}

struct stack *tbk_book_own_stack(void)
{
    if (!tbk_current_stack) {
        tbk_lock(LOCK_BOOK);
        struct stack *stack = add_stack(tbk_clock_ticks());
        if (stack)
            stack->reading_is_stale = true;
        tbk_book.incomplete |= !stack;
        tbk_unlock(LOCK_BOOK);
    }
    return tbk_current_stack;
}

static void give_orders(uint64_t ticks)
{
    for (struct stack *stack = tbk_book.stacks; stack; stack = stack->next)
        tbk_stack_order(stack, &tbk_book.orders);
    if (tbk_current_stack) {
        tbk_stack_enter(tbk_current_stack, ticks);
        tbk_stack_leave(tbk_current_stack);
    }
    __atomic_store_n(&tbk_book.timing, !tbk_book.orders.halted, __ATOMIC_RELEASE);
}

static int begin(void)
{
    if (!has_thread_end)
        has_thread_end = pthread_key_create(&thread_end, end_thread) == 0;
    tbk_book.strict = switched_on("TIMEBOOK_STRICT");
    tbk_book.date = time(NULL);
    uint64_t ticks = tbk_clock_ticks();
    tbk_book.orders.gap = ticks;
    tbk_book.timing_stack = add_stack(ticks);
    if (!tbk_book.timing_stack)
        return TBK_ERR_MEMORY;
    give_orders(ticks);
    SHARED_ADD(tbk_book.resets, 1); /* a collect before the start is stale too */
    __atomic_store_n(&tbk_book.begun, true, __ATOMIC_RELEASE);
    return 0;
}

static void resume(void)
{
    uint64_t ticks = tbk_clock_ticks();
    tbk_book.orders.gap = ticks - tbk_book.orders.halted_at;
    tbk_book.orders.halted = false;
    give_orders(ticks);
}

static void halt(void)
{
    uint64_t ticks = tbk_clock_ticks();
    tbk_book.orders.halted_at = orders_time(&tbk_book.orders, ticks);
    tbk_book.orders.halted = true;
    tbk_book.orders.halts++;
    give_orders(ticks);
}

static void reset(void)
{
    uint64_t ticks = tbk_clock_ticks();
    tbk_book.orders.reset_at = orders_time(&tbk_book.orders, ticks);
    tbk_book.orders.resets++;
    give_orders(ticks);
    tbk_misuse_clear();
    tbk_profile_destroy(tbk_book.ended_threads);
    tbk_book.ended_threads = NULL;
    tbk_book.incomplete = false;
}

/* The program gets the figures that it would have had without `timebook run`. */
static int take_over(void)
{
    if (!tbk_current_stack && !add_stack(tbk_clock_ticks()))
        return TBK_ERR_MEMORY;
    tbk_book.timing_stack = tbk_current_stack;
    tbk_book.unasked = false;
    if (!tbk_book.orders.halted)
        halt();
    reset();
    SHARED_ADD(tbk_book.resets, 1);
    resume();
    return 0;
}

static int start_timing(bool unasked)
{
    struct callers_environment callers = tbk_environment_enter();
    tbk_world_place(); /* while MPI may still be asked */
    tbk_clock_settle();
    int status = 0;
    tbk_lock(LOCK_BOOK);
    if (tbk_book.nesting == 0 && !tbk_book.begun) {
        status = switched_on("TIMEBOOK_OFF") ? 0 : begin();
        tbk_book.unasked = unasked;
    } else if (tbk_book.unasked && !unasked) {
        status = take_over();
    } else if (tbk_book.nesting == 0 && !unasked) {
        resume();
    }
    tbk_book.nesting += status == 0 && !unasked;
    tbk_unlock(LOCK_BOOK);
    tbk_environment_leave(&callers);
    return status;
}

int tbk_start_timing(void)
{
    return start_timing(false);
}

void tbk_private_start_unasked(void)
{
    start_timing(true);
}

bool tbk_book_give_up_clock(void)
{
    tbk_lock(LOCK_BOOK);
    bool unasked = tbk_book.unasked;
    if (unasked && tbk_book.begun && !tbk_book.orders.halted)
        halt();
    tbk_unlock(LOCK_BOOK);
    return unasked;
}

int tbk_stop_timing(void)
{
    tbk_lock(LOCK_BOOK);
    bool was_on = tbk_book.nesting > 0;
    if (was_on && --tbk_book.nesting == 0 && tbk_book.begun)
        halt();
    tbk_unlock(LOCK_BOOK);
    return was_on ? 0 : TBK_ERR_STATE;
}

int tbk_reset(void)
{
    tbk_lock(LOCK_BOOK);
    SHARED_ADD(tbk_book.resets, 1);
    if (tbk_book.begun)
        reset();
    tbk_unlock(LOCK_BOOK);
    return 0;
}

void tbk_private_watch_mpi(const char *const *function_names, enum mpi_watch watch)
{
    tbk_lock(LOCK_BOOK);
    tbk_book.mpi_functions = function_names;
    SHARED_SET(tbk_book.mpi_watch, watch);
    tbk_unlock(LOCK_BOOK);
}
