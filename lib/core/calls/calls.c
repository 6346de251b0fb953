#include "core/calls/calls.h"

#include <errno.h>
#include <string.h>

#include "core/base/environment.h"
#include "core/books/hot_path.h"
#include "core/books/thread_books.h"
#include "core/calls/caller.h"
#include "core/os/clock.h"
#include "core/os/job_identity.h"
#include "core/os/locks.h"
#include "core/os/run_queue.h"
#include "sheets/mpi/sheets.h"

struct mpi_process tbk_mpi_process;

void tbk_private_watch_mpi(const char *const *function_names, enum mpi_watch watch)
{
    if (watch == MPI_WATCHED)
        tbk_run_queue_start();
    if (watch != MPI_UNWATCHED)
        tbk_job_place(); /* MPI may have just begun */
    tbk_lock(LOCK_BOOK);
    SHARED_SET(tbk_mpi_process.functions, function_names);
    SHARED_SET(tbk_mpi_process.watch, watch);
    tbk_unlock(LOCK_BOOK);
}

/* ---- The attachment ---- */

static void refresh(struct attachment *own_copy, const struct attachment *own)
{
    const struct caller *caller = (const void *)own;
    struct caller *copy = (void *)own_copy;
    copy->call = __atomic_load_n(&caller->call, __ATOMIC_ACQUIRE);
    copy->call_began = SHARED_GET(caller->call_began);
    copy->short_call = caller->short_call;
    copy->unexplained = SHARED_GET(caller->unexplained);
    copy->between_polls = SHARED_GET(caller->between_polls);
    copy->ticks_in_calls = SHARED_GET(caller->ticks_in_calls);
    copy->untimed = SHARED_GET(caller->untimed);
    copy->weighed_calls = SHARED_GET(caller->weighed_calls);
    copy->weighed_ticks = SHARED_GET(caller->weighed_ticks);
    shared_copy(copy->pollings, caller->pollings, sizeof copy->pollings);
    shared_copy(copy->ticks_at, caller->ticks_at, sizeof copy->ticks_at);
}

static void clear(struct attachment *own, bool keeps_carried)
{
    (void)keeps_carried;
    struct caller *caller = (void *)own;
    caller->untimed = caller->unexplained = caller->between_polls = caller->ticks_in_calls = 0;
    caller->weighed_calls = caller->weighed_ticks = 0;
    memset(caller->ticks_at, 0, sizeof caller->ticks_at);
}

static const struct attachment_type caller_type = {
    .size = sizeof(struct caller), .clear = clear, .refresh = refresh};

/* ---- The start of a call ---- */

ALWAYS_INLINE void enter_call(struct caller *caller, uint32_t call, uint64_t now)
{
    SHARED_SET(caller->call_began, now);
    __atomic_store_n(&caller->call, call, __ATOMIC_RELEASE);
}

/* The call begins at NO_CALL if the book is not timing. False without memory. */
static bool begin_on(struct stack *stack, uint32_t call)
{
    bool is_timing = book_is_timing(stack->book);
    if (is_timing)
        tbk_stack_enter(stack, tbk_clock_ticks());
    else
        stack_lock(stack);
    struct ledger *ledger = &stack->ledger;
    struct caller *caller = tbk_ledger_provide(ledger, FEATURE_CALLS, &caller_type);
    if (caller)
        enter_call(caller, call, is_timing ? ledger->journal.now : NO_CALL);
    if (is_timing)
        tbk_stack_leave(stack);
    else
        stack_unlock(stack);
    return caller != NULL;
}

static bool is_in_call(const struct stack *stack)
{
    return caller_of(&stack->ledger) && caller_of(&stack->ledger)->call != IN_NO_CALL;
}

bool tbk_calls_mute(void)
{
    bool is_watched =
        SHARED_GET(tbk_process.any_begun) && SHARED_GET(tbk_mpi_process.watch) != MPI_UNWATCHED;
    struct stack *stack = is_watched && !is_reentered() ? tbk_own_stack() : NULL;
    return !stack || is_in_call(stack) || !begin_on(stack, IN_OWN_CALL);
}

NEVER_INLINE uint64_t begin_carefully(call_id id)
{
    if (!book_is_timing(current_book()) && !book_is_timing(&tbk_default_book))
        return NO_CALL;
    int callers_errno = errno;
    struct stack *stack = tbk_own_stack();
    bool has_begun = stack && begin_on(stack, IN_FIRST_FUNCTION + id);
    if (has_begun && stack->book != &tbk_default_book)
        begin_on(applications_stack(stack), IN_FIRST_FUNCTION + id);
    errno = callers_errno;
    uint64_t began = has_begun ? caller_of(&stack->ledger)->call_began : NO_CALL;
    return has_begun && began == NO_CALL ? 0 : began;
}

/* Whether the hot path is open, on the counter or on any clock. */
ALWAYS_INLINE bool is_hot(const struct stack *stack, bool on_counter)
{
    enum record_mode mode = SHARED_GET(stack->mode);
    return stack->book == &tbk_default_book &&
           (on_counter ? mode == MODE_COUNTER : mode == MODE_CLOCK);
}

ALWAYS_INLINE bool try_now(const struct stack *stack, bool on_counter, uint64_t *now)
{
    if (UNLIKELY(!is_hot(stack, on_counter)))
        return false;
    *now = (on_counter ? counter_read() : clock_read()) - stack->offset;
    return LIKELY(!steps_back(stack, *now) && *now < stack->due);
}

ALWAYS_INLINE bool try_begin(struct stack *stack, bool on_counter, call_id id, uint64_t *now)
{
    struct caller *caller = caller_of(&stack->ledger);
    if (UNLIKELY(!caller || caller->call != IN_NO_CALL || !try_now(stack, on_counter, now)))
        return false;
    enter_call(caller, IN_FIRST_FUNCTION + id, *now);
    return true;
}

/* Out of line, so that the counter's path saves no registers. */
NEVER_INLINE uint64_t begin_otherwise(call_id id)
{
    uint64_t now;
    if (is_in_call(tbk_thread_stack))
        return NO_CALL;
    return try_begin(tbk_thread_stack, false, id, &now) ? now : begin_carefully(id);
}

HOT_ENTRY uint64_t tbk_private_call_begin(call_id id)
{
    uint64_t now;
    return LIKELY(try_begin(tbk_thread_stack, true, id, &now)) ? now : begin_otherwise(id);
}

/* ---- Its end ---- */

/* Also brings the caller's figures of the clock up to date. */
static bool is_long(struct caller *caller, uint64_t ticks, uint64_t size)
{
    struct callers_environment callers = tbk_environment_enter();
    tbk_clock_calibrate();
    double rate = tbk_clock_ticks_per_second();
    caller->short_call =
        TRANSFER_SECONDS * rate < 0x1p62 ? (uint64_t)(TRANSFER_SECONDS * rate) : UINT64_MAX;
    caller->read_cost = (uint64_t)tbk_clock_read_cost();
    volatile bool longer = (double)ticks / rate > transfer_seconds((double)size);
    tbk_environment_leave(&callers);
    return longer;
}

/* A reset during the call restarted its frame, and so the call too. */
ALWAYS_INLINE uint64_t ticks_of(const struct ledger *ledger, uint64_t start, uint64_t now)
{
    uint64_t frame_began = ledger_frame(ledger, ledger->journal.depth)->start;
    start = start > frame_began ? start : frame_began;
    return now > start ? now - start : 0;
}

ALWAYS_INLINE void add_call(struct charge *charge, uint64_t ticks, uint64_t bytes)
{
    SHARED_ADD(charge->sums[CHARGED_CALLS], 1);
    SHARED_ADD(charge->sums[CHARGED_TICKS], ticks);
    SHARED_ADD(charge->sums[CHARGED_BYTES], bytes);
    charge_note_least(charge, ticks);
}

static void end_on(struct stack *stack, call_id id, uint64_t bytes, uint64_t size)
{
    struct ledger *ledger = &stack->ledger;
    struct caller *caller = caller_of(ledger);
    if (!caller)
        return;
    if (caller->call_began == NO_CALL) {
        SHARED_SET(caller->call, IN_NO_CALL);
        return;
    }
    KEEP_ERRNO;
    tbk_stack_enter(stack, tbk_clock_ticks());
    uint64_t ticks = ticks_of(ledger, caller->call_began, ledger->journal.now);
    struct charge *charge = tbk_ledger_charge(ledger, call_key(id, size));
    caller_add_ticks(caller, ledger, ticks);
    if (charge)
        add_call(charge, ticks, bytes);
    if (charge && ticks > caller->short_call && is_long(caller, ticks, size)) {
        charge->sums[CHARGED_LONG_CALLS]++;
        charge->sums[CHARGED_LONG_TICKS] += ticks;
    }
    caller->call = IN_NO_CALL;
    tbk_stack_leave(stack);
}

/* Ranks wait for each other there, which must not pass for work. */
void tbk_calls_unmute(bool was_muted)
{
    if (!was_muted && SHARED_GET(tbk_mpi_process.watch) == MPI_WATCHED)
        end_on(tbk_thread_stack, OWN_FUNCTION, 0, 0);
    else if (!was_muted)
        SHARED_SET(caller_of(&tbk_thread_stack->ledger)->call, IN_NO_CALL);
}

ALWAYS_INLINE bool try_end(struct stack *stack, bool on_counter, uint64_t start,
                           struct charge_key key, uint64_t bytes)
{
    struct ledger *ledger = &stack->ledger;
    struct caller *caller = caller_of(ledger);
    uint64_t now;
    if (UNLIKELY(!caller || !try_now(stack, on_counter, &now)))
        return false;
    uint64_t ticks = now - start;
    if (UNLIKELY(ticks > caller->short_call ||
                 start < ledger_frame(ledger, ledger->journal.depth)->start))
        return false;
    stack_begin_write(stack);
    ledger_settle(ledger);
    struct charge *charge = charges_try_waiting(&ledger->charges, ledger->journal.depth, key);
    if (LIKELY(charge)) {
        struct frame *frame = ledger_frame(ledger, ledger->journal.depth);
        SHARED_SET(frame->state.opened_as, frame->state.opened_as | HAS_CHARGES);
        add_call(charge, ticks, bytes);
        caller_add_ticks(caller, ledger, ticks);
        SHARED_SET(caller->call, IN_NO_CALL);
        SHARED_SET(ledger->journal.now, now);
        SHARED_ADD(ledger->charges.writes, 1);
    }
    stack_end_write(stack);
    return charge != NULL;
}

NEVER_INLINE void end_otherwise(uint64_t start, call_id id, uint64_t bytes, uint64_t size)
{
    struct stack *stack = tbk_thread_stack;
    if (try_end(stack, false, start, call_key(id, size), bytes))
        return;
    end_on(stack, id, bytes, size);
    if (stack->book != &tbk_default_book)
        end_on(applications_stack(stack), id, bytes, size);
}

HOT_ENTRY void tbk_private_call_end(uint64_t start, call_id id, uint64_t bytes, uint64_t size)
{
    if (UNLIKELY(!try_end(tbk_thread_stack, true, start, call_key(id, size), bytes)))
        end_otherwise(start, id, bytes, size);
    struct ledger *ledger = &tbk_thread_stack->ledger;
    for (call_listener **each = ledger->call_listeners, *tell; (tell = SHARED_GET(*each)); each++)
        tell(ledger, id);
}

static void abandon_on(struct stack *stack, bool ends_now)
{
    struct caller *caller = caller_of(&stack->ledger);
    if (caller && caller->call == IN_UNTIMED_POLL)
        SHARED_SET(caller->call, IN_NO_CALL);
    if (!caller || caller->call < IN_FIRST_FUNCTION)
        return;
    if (!ends_now && caller->call_began != NO_CALL)
        SHARED_SET(caller->call_began, NO_CALL - 1); /* later than any end */
    end_on(stack, caller->call - IN_FIRST_FUNCTION, 0, 0);
}

void tbk_private_call_abandon(bool ends_now)
{
    abandon_on(tbk_thread_stack, ends_now);
    if (tbk_thread_stack->book != &tbk_default_book)
        abandon_on(applications_stack(tbk_thread_stack), ends_now);
}

/* ---- For recorders ---- */

bool tbk_calls_lengthen(struct ledger *ledger, uint64_t ticks)
{
    struct caller *caller = caller_of(ledger);
    struct charge *charge =
        tbk_ledger_charge(ledger, call_key(caller->call - IN_FIRST_FUNCTION, 0));
    if (!charge)
        return false;
    charge->sums[CHARGED_TICKS] += ticks;
    charge_note_least(charge, ticks);
    caller_add_ticks(caller, ledger, ticks);
    return true;
}

void tbk_calls_recount_frames(struct ledger *ledger)
{
    struct caller *caller = caller_of(ledger);
    if (!caller)
        return;
    memset(caller->ticks_at, 0, sizeof caller->ticks_at);
    const struct charge *charge;
    for (uint64_t at = ledger->charges.booked.count;
         (charge = charges_next(&ledger->charges, &at, FEATURE_CALLS));)
        caller->ticks_at[charge->owner] += charge->sums[CHARGED_TICKS];
}

/* ---- In a copy ---- */

void tbk_calls_complete_copy(const struct stack *stack, struct ledger *copy)
{
    (void)stack;
    struct caller *caller = caller_of(copy);
    if (!caller || caller->call < IN_FIRST_FUNCTION)
        return;
    uint64_t ticks = ticks_of(copy, caller->call_began, copy->journal.now);
    struct charge *charge =
        ticks > caller->short_call
            ? tbk_ledger_charge(copy, call_key(caller->call - IN_FIRST_FUNCTION, 0))
            : NULL;
    if (!charge)
        return;
    caller->ticks_at[copy->journal.depth] += ticks;
    charge->sums[CHARGED_TICKS] += ticks;
    charge->sums[CHARGED_LONG_CALLS]++;
    charge->sums[CHARGED_LONG_TICKS] += ticks;
    charge->least = charge->sums[CHARGED_CALLS] > 0 ? charge->least : 0;
}

struct open_call tbk_calls_open(const struct ledger *copy)
{
    const struct caller *caller = caller_of(copy);
    if (!caller || caller->call < IN_OWN_CALL)
        return (struct open_call){0};
    const char *function =
        caller->call == IN_OWN_CALL
            ? OWN_COLLECTIVE
            : tbk_mpi_process.functions[call_function(caller->call - IN_FIRST_FUNCTION)];
    return (struct open_call){mpi_is_poll(function) ? NULL : function, caller->call_began};
}
