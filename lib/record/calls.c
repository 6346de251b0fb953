#include "record/calls.h"

#include <errno.h>

#include "private.h"
#include "profile/environment.h"
#include "profile/mpi_sheets.h"
#include "record/clock.h"
#include "record/counter.h"
#include "record/lanes.h"
#include "record/plain.h"

struct call {
    uint64_t start, bytes, size;
    uint32_t kind;
};

/* The stack's time, if its gate is this one and that needs no careful path. Each gate has a
 * function of its own, so that the counter's saves no registers. */
ALWAYS_INLINE bool try_now(const struct stack *stack, enum gate gate, uint64_t *now)
{
    if (UNLIKELY(SHARED_GET(stack->gate) != gate))
        return false;
    *now = (gate == GATE_COUNTER ? counter_read() : tbk_clock_ticks()) - stack->offset;
    return LIKELY(!steps_back(stack, *now));
}

static uint64_t time_of(struct stack *stack)
{
    if (!book_is_timing(stack->book))
        return NO_CALL;
    tbk_stack_enter(stack, tbk_clock_ticks());
    uint64_t now = stack->ledger.journal.now;
    tbk_stack_leave(stack);
    return now;
}

ALWAYS_INLINE void enter_call(struct stack *stack, uint32_t call, uint64_t now)
{
    SHARED_SET(stack->ledger.call_began, now);
    __atomic_store_n(&stack->ledger.call, call, __ATOMIC_RELEASE);
}

bool tbk_calls_mute(void)
{
    bool is_watched =
        SHARED_GET(tbk_process.any_begun) && SHARED_GET(tbk_process.mpi_watch) != MPI_UNWATCHED;
    struct stack *stack = is_watched ? tbk_own_stack() : tbk_current_stack;
    bool was_muted = !stack || stack->ledger.call != IN_NO_CALL;
    if (!was_muted)
        enter_call(stack, IN_OWN_CALL, time_of(stack));
    return was_muted;
}

/* The application's frames run on while another book is current, so they are charged too. */
static struct stack *applications_stack(const struct stack *stack)
{
    return stack->lane->thread->in_default_book->running;
}

NEVER_INLINE uint64_t begin_carefully(uint32_t function)
{
    int callers_errno = errno;
    struct stack *stack =
        tbk_current_stack || book_is_timing(&tbk_default_book) ? tbk_own_stack() : NULL;
    errno = callers_errno;
    if (!stack)
        return NO_CALL;
    uint64_t start = time_of(stack);
    if (stack->book != &tbk_default_book) {
        applications_stack(stack)->call_start = time_of(applications_stack(stack));
        if (applications_stack(stack)->call_start != NO_CALL)
            enter_call(applications_stack(stack), IN_FIRST_FUNCTION + function,
                       applications_stack(stack)->call_start);
        stack->call_start = start;
        start = 0;
    }
    if (start != NO_CALL)
        enter_call(stack, IN_FIRST_FUNCTION + function,
                   stack->book == &tbk_default_book ? start : stack->call_start);
    return start;
}

ALWAYS_INLINE bool try_begin(struct stack *stack, enum gate gate, uint32_t function, uint64_t *now)
{
    if (UNLIKELY(!stack || stack->ledger.call != IN_NO_CALL || stack->book != &tbk_default_book ||
                 !try_now(stack, gate, now)))
        return false;
    enter_call(stack, IN_FIRST_FUNCTION + function, *now);
    return true;
}

NEVER_INLINE uint64_t begin_otherwise(uint32_t function)
{
    struct stack *stack = tbk_current_stack;
    if (stack && stack->ledger.call != IN_NO_CALL)
        return NO_CALL;
    uint64_t now;
    return try_begin(stack, GATE_CLOCK, function, &now) ? now : begin_carefully(function);
}

uint64_t tbk_private_call_begin(uint32_t function)
{
    uint64_t now;
    return LIKELY(try_begin(tbk_current_stack, GATE_COUNTER, function, &now))
               ? now
               : begin_otherwise(function);
}

/* Also brings the stack's bound for short calls up to date with the clock's rate. */
static bool is_long(struct stack *stack, uint64_t ticks, uint64_t size)
{
    struct callers_environment callers = tbk_environment_enter();
    tbk_clock_calibrate();
    double rate = tbk_clock_ticks_per_second();
    stack->short_call =
        TRANSFER_SECONDS * rate < 0x1p62 ? (uint64_t)(TRANSFER_SECONDS * rate) : UINT64_MAX;
    volatile bool longer = (double)ticks / rate > transfer_seconds((double)size);
    tbk_environment_leave(&callers);
    return longer;
}

/* A reset during the call restarted its frame, and so the call too. */
ALWAYS_INLINE uint64_t ticks_of(const struct frame *frame, uint64_t start, uint64_t now)
{
    start = start > frame->start ? start : frame->start;
    return now > start ? now - start : 0;
}

ALWAYS_INLINE void add_call(struct charge *charge, uint64_t ticks, uint64_t bytes)
{
    SHARED_ADD(charge->calls, 1);
    SHARED_ADD(charge->ticks, ticks);
    SHARED_ADD(charge->bytes, bytes);
    if (UNLIKELY(ticks < charge->fastest))
        SHARED_SET(charge->fastest, ticks);
}

NEVER_INLINE void end_carefully(struct stack *stack, struct call call)
{
    int callers_errno = errno;
    struct ledger *ledger = &stack->ledger;
    tbk_stack_enter(stack, tbk_clock_ticks());
    struct frame *frame = ledger_frame(ledger, ledger->journal.depth);
    uint64_t ticks = ticks_of(frame, call.start, ledger->journal.now);
    struct charge *charge = tbk_charges_waiting(&ledger->charges, ledger->journal.depth, call.kind);
    if (charge) {
        frame->tag |= TAG_CHARGED;
        add_call(charge, ticks, call.bytes);
        if (ticks > stack->short_call && is_long(stack, ticks, call.size)) {
            charge->long_calls++;
            charge->long_ticks += ticks;
        }
    }
    ledger->incomplete |= !charge;
    ledger->call = IN_NO_CALL;
    tbk_stack_leave(stack);
    errno = callers_errno;
}

/* Ranks wait for each other there, which must not pass for work. */
void tbk_calls_unmute(bool was_muted)
{
    if (was_muted)
        return;
    struct stack *stack = tbk_current_stack;
    uint64_t began = stack->ledger.call_began;
    if (began != NO_CALL && SHARED_GET(tbk_process.mpi_watch) == MPI_WATCHED)
        end_carefully(stack, (struct call){began, 0, 0, charge_kind(OWN_FUNCTION, 0)});
    else
        SHARED_SET(stack->ledger.call, IN_NO_CALL);
}

NEVER_INLINE void end_in_both_books(struct stack *stack, struct call call)
{
    struct stack *const stacks[] = {stack, applications_stack(stack)};
    for (size_t i = 0; i < 2; i++) {
        call.start = stacks[i]->call_start;
        if (call.start != NO_CALL)
            end_carefully(stacks[i], call);
        else
            SHARED_SET(stacks[i]->ledger.call, IN_NO_CALL);
    }
}

ALWAYS_INLINE bool try_end(struct stack *stack, enum gate gate, uint64_t start, uint32_t kind,
                           uint64_t bytes)
{
    struct ledger *ledger = &stack->ledger;
    uint64_t now;
    if (UNLIKELY(!try_now(stack, gate, &now)))
        return false;
    uint64_t depth = ledger->journal.depth;
    struct frame *frame = ledger_frame(ledger, depth);
    uint64_t ticks = ticks_of(frame, start, now);
    if (UNLIKELY(ticks > stack->short_call))
        return false;
    stack_begin_write(stack);
    struct charge *charge = charges_try_waiting(&ledger->charges, depth, kind);
    SHARED_SET(frame->tag, frame->tag | TAG_CHARGED);
    if (LIKELY(charge)) {
        add_call(charge, ticks, bytes);
        SHARED_SET(ledger->call, IN_NO_CALL);
    }
    SHARED_SET(ledger->journal.now, now);
    SHARED_ADD(ledger->charges.writes, 1);
    stack_end_write(stack);
    return charge != NULL;
}

NEVER_INLINE void end_otherwise(uint64_t start, uint32_t kind, uint64_t bytes, uint64_t size)
{
    struct stack *stack = tbk_current_stack;
    if (stack->book != &tbk_default_book)
        end_in_both_books(stack, (struct call){start, bytes, size, kind});
    else if (!try_end(stack, GATE_CLOCK, start, kind, bytes))
        end_carefully(stack, (struct call){start, bytes, size, kind});
}

void tbk_private_call_end(uint64_t start, uint32_t function, uint64_t bytes, uint64_t size)
{
    struct stack *stack = tbk_current_stack;
    uint32_t kind = charge_kind(function, size);
    if (UNLIKELY(stack->book != &tbk_default_book ||
                 !try_end(stack, GATE_COUNTER, start, kind, bytes)))
        end_otherwise(start, kind, bytes, size);
}

void tbk_calls_copy_open(const struct stack *stack, struct ledger *copy)
{
    uint32_t call = copy->call;
    struct frame *frame = ledger_frame(copy, copy->journal.depth);
    uint64_t ticks = ticks_of(frame, copy->call_began, copy->journal.now);
    if (call < IN_FIRST_FUNCTION || ticks <= stack->short_call)
        return;
    struct charge *charge = tbk_charges_waiting(&copy->charges, copy->journal.depth,
                                                charge_kind(call - IN_FIRST_FUNCTION, 0));
    copy->incomplete |= !charge;
    if (!charge)
        return;
    frame->tag |= TAG_CHARGED;
    charge->ticks += ticks;
    charge->long_calls++;
    charge->long_ticks += ticks;
    charge->fastest = charge->calls > 0 ? charge->fastest : 0;
}
