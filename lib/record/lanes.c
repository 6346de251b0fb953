#include "record/lanes.h"

#include <stdlib.h>

#include "profile/environment.h"
#include "record/book_lock.h"
#include "record/clock.h"
#include "record/frames.h"
#include "record/locks.h"
#include "record/meters.h"
#include "record/parcels.h"
#include "record/snapshot.h"
#include "record/switch.h"

static pthread_key_t thread_end;
static bool has_thread_end;

static void link_stack(struct stack *stack, struct lane *lane)
{
    stack->next = lane->stacks;
    stack->link = &lane->stacks;
    if (stack->next)
        stack->next->link = &stack->next;
    lane->stacks = stack;
    SHARED_SET(stack->lane, lane);
}

static void unlink_stack(struct stack *stack)
{
    *stack->link = stack->next;
    if (stack->next)
        stack->next->link = stack->link;
}

struct stack *tbk_lane_add_stack(struct lane *lane, bool suspended)
{
    struct stack *stack = tbk_stack_create(&lane->book->orders, tbk_book_ticks(lane->book));
    if (stack) {
        stack->book = lane->book;
        stack->timeline.suspended = suspended;
        link_stack(stack, lane);
    }
    return stack;
}

/* False without memory. A stack whose owner is stuck is only marked as missing. */
static bool add_stack_to(struct settled *all, struct stack *stack, uint64_t ticks)
{
    bool no_memory = false;
    struct ledger *copy = tbk_stack_copy(stack, ticks, &no_memory);
    all->lacks_some |= !copy;
    return copy ? tbk_settled_take(all, copy, true, NULL) : !no_memory;
}

static void leave_figures(struct stack *stack)
{
    struct tbk_book *book = stack->book;
    bool has_figures = stack->lane != &book->spare_lane && book->begun;
    struct ledger *copy =
        has_figures ? tbk_stack_copy(stack, tbk_locked_ticks(), &book->incomplete) : NULL;
    book->incomplete |= !tbk_parcels_leave(stack, copy);
}

void tbk_lane_hand_over(struct stack *stack, struct lane *to)
{
    leave_figures(stack);
    tbk_stack_enter(stack, tbk_book_ticks(stack->book));
    tbk_ledger_move_on(&stack->ledger);
    tbk_stack_leave(stack);
    unlink_stack(stack);
    link_stack(stack, to);
}

static void close_frames(struct stack *stack)
{
    tbk_stack_enter(stack, tbk_book_ticks(stack->book));
    tbk_frames_close_all(stack);
    tbk_stack_leave(stack);
}

void tbk_lane_end_stack(struct stack *stack)
{
    close_frames(stack);
    leave_figures(stack);
    unlink_stack(stack);
    tbk_stack_destroy(stack);
}

bool tbk_lane_settle(struct lane *lane, uint64_t ticks, struct settled *all)
{
    *all = (struct settled){0};
    bool settled = add_stack_to(all, lane->own, ticks) && tbk_parcels_add(all, lane);
    if (settled && lane->departed && lane->departed->ledger)
        settled = tbk_settled_add(all, lane->departed);
    for (struct stack *stack = lane->stacks; settled && stack; stack = stack->next)
        settled = stack == lane->own || add_stack_to(all, stack, ticks);
    return settled && tbk_settled_name(all);
}

static void forget_departed(struct lane *lane)
{
    tbk_parcels_drop(lane);
    if (lane->departed)
        tbk_settled_release(lane->departed);
    free(lane->departed);
    lane->departed = NULL;
}

void tbk_lanes_forget_past(struct tbk_book *book)
{
    for (struct lane *lane = book->spare_lane.next_in_book; lane; lane = lane->next_in_book)
        forget_departed(lane);
    tbk_profile_destroy(book->ended_threads);
    book->ended_threads = NULL;
}

static void join_book(struct lane *lane, struct tbk_book *book)
{
    lane->book = book;
    lane->link_in_book = &book->spare_lane.next_in_book;
    lane->next_in_book = *lane->link_in_book;
    if (lane->next_in_book)
        lane->next_in_book->link_in_book = &lane->next_in_book;
    *lane->link_in_book = lane;
}

static void leave_book(struct lane *lane)
{
    *lane->link_in_book = lane->next_in_book;
    if (lane->next_in_book)
        lane->next_in_book->link_in_book = lane->link_in_book;
}

static void join_thread(struct lane *lane, struct thread *thread)
{
    lane->thread = thread;
    lane->link_of_thread = &thread->lanes;
    lane->next_of_thread = thread->lanes;
    if (lane->next_of_thread)
        lane->next_of_thread->link_of_thread = &lane->next_of_thread;
    thread->lanes = lane;
}

static void leave_thread(struct lane *lane)
{
    if (!lane->thread)
        return;
    if (lane->inbox)
        tbk_series_leave_inbox(&lane->book->series, lane->inbox);
    *lane->link_of_thread = lane->next_of_thread;
    if (lane->next_of_thread)
        lane->next_of_thread->link_of_thread = lane->link_of_thread;
    lane->thread = NULL;
}

void tbk_lane_destroy(struct lane *lane)
{
    leave_thread(lane);
    leave_book(lane);
    for (struct stack *stack = lane->stacks, *next; stack; stack = next) {
        next = stack->next;
        tbk_stack_destroy(stack);
    }
    forget_departed(lane);
    free(lane);
}

/* An ended thread leaves only its share in the book's totals. The timing thread keeps its lane,
 * since WHOLE runs on. */
static void end_lane(struct lane *lane)
{
    struct tbk_book *book = lane->book;
    tbk_lane_switch(lane, lane->own, tbk_book_ticks(book));
    for (struct stack *stack = lane->stacks, *next; stack; stack = next) {
        next = stack->next;
        if (stack == lane->own || stack == lane->scheduler || stack == lane->poller)
            close_frames(stack);
        else
            tbk_lane_hand_over(stack, &book->spare_lane);
    }
    leave_thread(lane);
    if (lane == book->timing_lane)
        return;
    if (book->begun)
        tbk_snapshot_ended_thread(lane);
    tbk_lane_destroy(lane);
}

static void end_lanes(struct thread *thread)
{
    tbk_catch_up_meters();
    tbk_lock_books();
    current_book()->threads -= current_book() != &tbk_default_book;
    tbk_current_stack = NULL; /* first, or an allocator could record on a stack that is gone */
    while (thread->lanes)
        end_lane(thread->lanes); // NOLINT(clang-analyzer-unix.Malloc): it leaves the list first
    free(thread);
    tbk_unlock(LOCK_BOOK);
}

/* An exit from a signal handler may wait for this thread, with a lock held. Then the lanes outlive
 * the thread. */
static void end_thread(void *thread)
{
    struct callers_environment callers = tbk_environment_enter();
    if (!is_reentered() && !tbk_locks_are_stuck())
        end_lanes(thread);
    tbk_environment_leave(&callers);
}

static struct thread *new_thread(void)
{
    struct thread *thread = calloc(1, sizeof *thread);
    if (!has_thread_end)
        __atomic_store_n(&has_thread_end, pthread_key_create(&thread_end, end_thread) == 0,
                         __ATOMIC_RELEASE);
    /* Without its handler a lane merely outlives its thread. */
    if (thread && has_thread_end)
        pthread_setspecific(thread_end, thread);
    return thread;
}

/* It is in both lists if it exists, so the search ends with the shorter list. */
static struct lane *find_lane(const struct thread *thread, const struct tbk_book *book)
{
    if (book == &tbk_default_book)
        return thread->in_default_book;
    for (struct lane *of_thread = thread->lanes, *in_book = book->spare_lane.next_in_book;
         of_thread && in_book;
         of_thread = of_thread->next_of_thread, in_book = in_book->next_in_book) {
        if (of_thread->book == book)
            return of_thread;
        if (in_book->thread == thread)
            return in_book;
    }
    return NULL;
}

struct lane *tbk_own_lane(struct tbk_book *book)
{
    struct thread *thread = tbk_current_stack ? tbk_current_stack->lane->thread : NULL;
    struct lane *lane = thread ? find_lane(thread, book) : NULL;
    if (lane)
        return lane;
    lane = calloc(1, sizeof *lane);
    if (!lane)
        return NULL;
    join_book(lane, book);
    lane->own = lane->running = tbk_lane_add_stack(lane, false);
    thread = !lane->own ? NULL : thread ? thread : new_thread();
    if (!thread) {
        tbk_lane_destroy(lane);
        return NULL;
    }
    join_thread(lane, thread);
    if (book == &tbk_default_book)
        __atomic_store_n(&thread->in_default_book, lane, __ATOMIC_RELEASE);
    if (!tbk_current_stack)
        tbk_current_stack = lane->own;
    return lane;
}

struct lane *tbk_own_default_lane(void)
{
    const struct thread *thread =
        __atomic_load_n(&has_thread_end, __ATOMIC_ACQUIRE) ? pthread_getspecific(thread_end) : NULL;
    return thread ? thread->in_default_book : NULL;
}

struct stack *tbk_own_stack(void)
{
    if (!tbk_current_stack && !is_reentered()) {
        tbk_lock_books();
        struct lane *lane = tbk_own_lane(&tbk_default_book);
        if (lane)
            lane->own->reading_is_stale = tbk_default_book.begun;
        tbk_default_book.incomplete |= !lane;
        tbk_unlock(LOCK_BOOK);
    }
    return tbk_current_stack;
}

static void catch_up(struct stack *stack)
{
    if (book_is_timing(stack->book)) {
        tbk_stack_enter_metered(stack, tbk_clock_ticks());
        tbk_stack_leave(stack);
    }
}

void tbk_catch_up_meters(void)
{
    struct stack *stack = tbk_current_stack;
    if (meters_count() == 0 || !stack || is_reentered())
        return;
    catch_up(stack);
    if (stack->book != &tbk_default_book)
        catch_up(stack->lane->thread->in_default_book->running);
}
