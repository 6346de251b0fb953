/* The start, halt and reset of timing. */
#include "record/book.h"

#include <stdlib.h>
#include <string.h>

#include "profile/environment.h"
#include "record/book_lock.h"
#include "record/clock.h"
#include "record/lanes.h"
#include "record/locks.h"
#include "record/meters.h"
#include "record/misuse.h"
#include "record/run_queue.h"
#include "record/world.h"

struct tbk_book tbk_default_book = NEW_BOOK(&tbk_default_book);
struct process tbk_process;

static bool switched_on(const char *variable)
{
    const char *value = getenv(variable);
    return value && value[0] != '\0' && strcmp(value, "0") != 0;
}

bool tbk_private_is_off(void)
{
    return switched_on("TIMEBOOK_OFF");
}

void tbk_book_each_stack(struct tbk_book *book, void (*function)(struct stack *))
{
    for (struct lane *lane = &book->spare_lane; lane; lane = lane->next_in_book)
        for (struct stack *stack = lane->stacks; stack; stack = stack->next)
            function(stack);
}

static void pass_on_orders(struct stack *stack)
{
    tbk_stack_order(stack, &stack->book->orders);
}

static void give_orders(struct tbk_book *book, uint64_t ticks)
{
    tbk_count_order();
    tbk_book_each_stack(book, pass_on_orders);
    if (tbk_current_stack && tbk_current_stack->book == book) {
        tbk_stack_enter(tbk_current_stack, ticks);
        tbk_stack_leave(tbk_current_stack);
    }
    __atomic_store_n(&book->timing, !book->orders.halted, __ATOMIC_RELEASE);
}

void tbk_book_heed_phases(struct tbk_book *book)
{
    tbk_lock(LOCK_BOOK);
    tbk_book_each_stack(book, tbk_stack_shut_gate);
    tbk_unlock(LOCK_BOOK);
    tbk_catch_up_meters();
}

void tbk_books_heed_meters(void)
{
    static uint32_t heeded;
    tbk_lock(LOCK_BOOK);
    uint32_t meters = meters_count();
    for (struct tbk_book *book = &tbk_default_book; book && meters != heeded; book = book->next)
        tbk_book_each_stack(book, tbk_stack_shut_gate);
    heeded = meters;
    tbk_unlock(LOCK_BOOK);
    tbk_catch_up_meters();
}

static void resume(struct tbk_book *book)
{
    uint64_t ticks = tbk_locked_ticks();
    book->orders.gap = ticks - book->orders.halted_at;
    book->orders.halted = false;
    give_orders(book, ticks);
}

static void halt(struct tbk_book *book)
{
    uint64_t ticks = tbk_locked_ticks();
    book->orders.halted_at = orders_time(&book->orders, ticks);
    book->orders.halted = true;
    SHARED_ADD(book->orders.halts, 1);
    give_orders(book, ticks);
}

/* No lock is held, since it reads the clock. */
static void clear_probes(const struct tbk_book *book)
{
    const struct probe_hooks *hooks = __atomic_load_n(&tbk_process.probe_hooks, __ATOMIC_ACQUIRE);
    if (hooks && book == &tbk_default_book) {
        struct callers_environment callers = tbk_environment_enter();
        hooks->clear();
        tbk_environment_leave(&callers);
    }
}

static void reset(struct tbk_book *book)
{
    uint64_t ticks = tbk_locked_ticks();
    book->orders.reset_at = orders_time(&book->orders, ticks);
    book->orders.resets++;
    give_orders(book, ticks);
    tbk_misuse_clear(book);
    tbk_series_clear(&book->series);
    tbk_lanes_forget_past(book);
    book->incomplete = false;
}

/* After `timebook run` has begun a book, the program gets the figures that it would have had
 * without. */
static int begin(struct tbk_book *book, time_t date, bool strict)
{
    struct lane *lane = tbk_own_lane(book);
    if (!lane)
        return TBK_ERR_MEMORY;
    book->timing_lane = lane;
    book->date = date;
    SHARED_SET(tbk_process.strict, strict);
    if (!book->orders.halted)
        halt(book);
    if (book->begun)
        reset(book);
    SHARED_ADD(book->resets, 1); /* a collect before the start is stale too */
    resume(book);
    __atomic_store_n(&book->begun, true, __ATOMIC_RELEASE);
    SHARED_SET(tbk_process.any_begun, true);
    return 0;
}

static int start_timing(bool unasked)
{
    if (is_reentered())
        return TBK_ERR_STATE;
    struct callers_environment callers = tbk_environment_enter();
    tbk_world_place(); /* while MPI may still be asked */
    tbk_clock_settle();
    tbk_meters_follow_environment();
    struct tbk_book *book = current_book();
    int status = 0;
    bool is_off = tbk_private_is_off(), strict = switched_on("TIMEBOOK_STRICT"), restarts = false;
    time_t date = time(NULL);
    if (is_off)
        tbk_lock_books();
    else
        tbk_lock_books_to_begin();
    if (book->nesting == 0 && (!book->begun || (book->unasked && !unasked))) {
        restarts = book->begun;
        status = is_off && !book->begun ? 0 : begin(book, date, strict);
        book->unasked = unasked;
    } else if (book->nesting == 0 && !unasked) {
        resume(book);
    }
    book->nesting += status == 0 && !unasked;
    tbk_unlock(LOCK_BOOK);
    if (restarts && status == 0)
        clear_probes(book);
    tbk_catch_up_meters();
    if (!unasked && book == &tbk_default_book)
        tbk_private_begin_checkpoints();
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

bool tbk_private_is_timing_unasked(void)
{
    tbk_lock(LOCK_BOOK);
    bool unasked = tbk_default_book.unasked;
    tbk_unlock(LOCK_BOOK);
    return unasked;
}

void tbk_private_halt_unasked(bool halts)
{
    if (is_reentered())
        return;
    struct tbk_book *book = &tbk_default_book;
    tbk_catch_up_meters();
    tbk_lock_books();
    if (book->begun && book->unasked && book->orders.halted != halts)
        (halts ? halt : resume)(book);
    tbk_unlock(LOCK_BOOK);
    tbk_catch_up_meters();
}

bool tbk_book_give_up_clock(void)
{
    struct tbk_book *book = &tbk_default_book;
    tbk_lock_books();
    bool unasked = book->unasked;
    for (const struct tbk_book *other = book->next; other; other = other->next)
        unasked &= !other->begun;
    if (unasked && !book->orders.halted)
        halt(book);
    tbk_unlock(LOCK_BOOK);
    return unasked;
}

int tbk_stop_timing(void)
{
    if (is_reentered())
        return TBK_ERR_STATE;
    struct tbk_book *book = current_book();
    tbk_catch_up_meters();
    tbk_lock_books();
    bool was_on = book->nesting > 0;
    if (was_on && --book->nesting == 0 && book->begun)
        halt(book);
    tbk_unlock(LOCK_BOOK);
    return was_on ? 0 : TBK_ERR_STATE;
}

int tbk_reset(void)
{
    if (is_reentered())
        return TBK_ERR_STATE;
    struct tbk_book *book = current_book();
    tbk_lock_books();
    SHARED_ADD(book->resets, 1);
    if (book->begun)
        reset(book);
    tbk_unlock(LOCK_BOOK);
    clear_probes(book);
    tbk_catch_up_meters();
    return 0;
}

void tbk_private_watch_mpi(const char *const *function_names, enum mpi_watch watch)
{
    if (watch == MPI_WATCHED)
        tbk_run_queue_start();
    if (watch != MPI_UNWATCHED)
        tbk_world_place(); /* MPI may have just begun */
    tbk_lock(LOCK_BOOK);
    tbk_process.mpi_functions = function_names;
    SHARED_SET(tbk_process.mpi_watch, watch);
    tbk_unlock(LOCK_BOOK);
}
