#include "record/stack.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

#include "record/book.h"
#include "record/calls.h"
#include "record/clock.h"
#include "record/frames.h"
#include "record/locks.h"
#include "record/parcels.h"
#include "record/probes.h"
#include "record/system_meters.h"

/* An owner that was preempted while writing is back well within this. One that a debugger holds,
 * or that a signal handler took away, must not hang the report. */
enum { COPY_PAUSE_NANOSECONDS = 100000, COPY_TRIES = 20000 };

#define SLOT_BYTES (ACCOUNT_LIMIT * sizeof(int32_t))

_Thread_local struct stack *tbk_current_stack STACK_TLS_MODEL;

struct stack *tbk_stack_create(const struct orders *orders, uint64_t ticks)
{
    struct stack *stack = calloc(1, sizeof *stack);
    if (!stack)
        return NULL;
    stack->slots =
        mmap(NULL, SLOT_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    pthread_mutex_init(&stack->lock, NULL);
    stack_set_gate(stack, GATE_SHUT);
    stack->timeline = (struct timeline){.orders = *orders, .resets_done = orders->resets};
    stack->timeline.skew = 0 - orders_time(orders, ticks);
    if (stack->slots == MAP_FAILED || !tbk_ledger_init(&stack->ledger)) {
        tbk_stack_destroy(stack);
        return NULL;
    }
    return stack;
}

void tbk_stack_destroy(struct stack *stack)
{
    tbk_ledger_release(&stack->ledger);
    tbk_probes_release(stack);
    pthread_mutex_destroy(&stack->lock);
    if (stack->slots != MAP_FAILED)
        munmap(stack->slots, SLOT_BYTES);
    free(stack);
}

static void open_frames_started_in_halt(struct stack *stack)
{
    for (; stack->started_in_halt > 0 && stack->ledger.journal.depth < TBK_MAX_DEPTH;
         stack->started_in_halt--)
        tbk_ledger_open(&stack->ledger, NO_SLOT, NULL);
    stack->too_deep += stack->started_in_halt;
    stack->started_in_halt = 0;
}

/* The stack's lock is let go for the program's clock. Under LOCK_BOOK, no order can have come since
 * the caller's reading. */
static uint64_t read_clock_again(struct stack *stack, uint64_t ticks)
{
    for (int try = 0; stack->reading_is_stale && try < MOST_REREADS; try++) {
        stack->reading_is_stale = false;
        if (!clock_is_programs()) {
            ticks = tbk_clock_ticks();
        } else if (!tbk_holds_book_lock()) {
            stack_unlock(stack);
            ticks = tbk_clock_ticks();
            stack_lock(stack);
        }
    }
    stack->reading_is_stale = false;
    return ticks;
}

void tbk_stack_enter(struct stack *stack, uint64_t ticks)
{
    stack_lock(stack);
    stack_set_gate(stack, GATE_SHUT); /* against an allocator that records frames */
    if (stack->reading_is_stale)
        ticks = read_clock_again(stack, ticks);
    const struct orders *orders = &stack->timeline.orders;
    if (!orders->halted || orders->halts != stack->halts_seen)
        open_frames_started_in_halt(stack);
    /* What the meters counted since they were last read may lie on either side of an order. */
    if (orders->halted || orders->halts != stack->halts_seen ||
        orders->resets != stack->timeline.resets_done)
        stack->readings_valid = 0;
    stack->halts_seen = orders->halts;
    struct details *details = &stack->ledger.details;
    details->phase =
        SHARED_GET(stack->book->has_phases) ? SHARED_GET(stack->book->phase) : NO_PHASE;
    details->is_on = details->phase != NO_PHASE || meters_count() > 0;
    timeline_advance(&stack->timeline, &stack->ledger, ticks);
    if (UNLIKELY(stack->refused_stops > 0))
        tbk_frames_discard_refused(stack);
    if (SHARED_GET(stack->fresh_probes))
        tbk_probes_take(stack, &stack->ledger);
}

void tbk_stack_enter_with_readings(struct stack *stack, uint64_t ticks, uint32_t meters)
{
    tbk_stack_enter(stack, ticks);
    stack->ledger.details.meters = meters;
    stack->ledger.details.memory_meter = SHARED_GET(tbk_meters.memory);
    stack_apply_readings(stack, stack->readings_valid);
    for (uint32_t meter = stack->readings_valid; meter < meters; meter++)
        stack->offsets[meter] = stack->readings[meter] - stack->ledger.details.now[meter];
    stack->readings_valid = stack->timeline.orders.halted ? 0 : meters;
}

void tbk_stack_enter_metered(struct stack *stack, uint64_t ticks)
{
    if (meters_count() > 0 && tbk_holds_book_lock())
        tbk_stack_enter(stack, ticks);
    else
        tbk_stack_enter_with_readings(stack, ticks, meters_read(stack->readings));
}

static enum gate widest_gate(const struct stack *stack)
{
    if (stack->timeline.orders.halted)
        return GATE_HALTED;
    if (!stack->ledger.tree.nodes)
        return GATE_SHUT;
    if (stack->ledger.details.is_on)
        return GATE_DETAILED;
    return SHARED_GET(tbk_clock_is_counter) ? GATE_COUNTER : GATE_CLOCK;
}

void tbk_stack_leave(struct stack *stack)
{
    uint32_t floor = stack->too_deep > 0 ? TBK_MAX_DEPTH : stack->ledger.pinned;
    if (stack->note_count > 0 && stack->notes[stack->note_count - 1].depth > floor)
        floor = stack->notes[stack->note_count - 1].depth;
    if (stack->parcels && stack->parcels->still_open > floor)
        floor = (uint32_t)stack->parcels->still_open;
    stack->floor = stack->ledger.moved > floor ? stack->ledger.moved : floor;
    stack->offset = stack->timeline.orders.gap - stack->timeline.skew;
    stack_set_gate(stack, widest_gate(stack));
    if (SHARED_GET(stack->fresh_probes) && tbk_probes_are_fresh(stack))
        stack_set_gate(stack, GATE_SHUT);
    stack_unlock(stack);
}

void tbk_stack_order(struct stack *stack, const struct orders *orders)
{
    stack_lock(stack);
    if (SHARED_GET(stack->fresh_probes) && orders->resets != stack->timeline.orders.resets)
        tbk_probes_take(stack, NULL);
    stack->timeline.orders = *orders;
    stack->reading_is_stale = stack != tbk_current_stack;
    stack_set_gate(stack, GATE_SHUT);
    stack_unlock(stack);
}

void tbk_stack_shut_gate(struct stack *stack)
{
    stack_lock(stack);
    stack_set_gate(stack, GATE_SHUT);
    stack_unlock(stack);
}

/* Every write on the hot path moves one of these, and none moves back unless `started` does. */
struct progress {
    uint64_t charges, depth, started;
};

static bool refresh_between_writes(struct ledger *copy, struct stack *stack)
{
    const struct ledger *ledger = &stack->ledger;
    uint64_t position = 0;
    for (int try = 0; try < COPY_TRIES; try++) {
        struct progress before;
        before.started = __atomic_load_n(&ledger->journal.started, __ATOMIC_ACQUIRE);
        before.depth = __atomic_load_n(&ledger->journal.depth, __ATOMIC_ACQUIRE);
        before.charges = __atomic_load_n(&ledger->charges.writes, __ATOMIC_ACQUIRE);
        position = before.started * (TBK_MAX_DEPTH + 1) + before.depth + before.charges + 1;
        if (!__atomic_load_n(&stack->writing, __ATOMIC_ACQUIRE)) {
            tbk_ledger_refresh(copy, ledger);
            __atomic_thread_fence(__ATOMIC_ACQUIRE);
            if (!__atomic_load_n(&stack->writing, __ATOMIC_ACQUIRE) &&
                __atomic_load_n(&ledger->charges.writes, __ATOMIC_ACQUIRE) == before.charges &&
                __atomic_load_n(&ledger->journal.depth, __ATOMIC_ACQUIRE) == before.depth &&
                __atomic_load_n(&ledger->journal.started, __ATOMIC_ACQUIRE) == before.started)
                return true;
        } else if (stack->orphaned || stack == tbk_current_stack || stack->stuck_at == position) {
            break;
        } else {
            nanosleep(&(struct timespec){.tv_nsec = COPY_PAUSE_NANOSECONDS}, NULL);
        }
    }
    stack->stuck_at = position;
    return false;
}

struct ledger *tbk_stack_copy(struct stack *stack, uint64_t ticks, bool *no_memory)
{
    struct ledger *copy = calloc(1, sizeof *copy);
    stack_lock(stack);
    stack_set_gate(stack, GATE_SHUT);
    bool cloned = copy && tbk_ledger_clone(copy, &stack->ledger);
    bool copied = cloned && refresh_between_writes(copy, stack);
    struct timeline timeline = stack->timeline;
    if (copied) {
        timeline_advance(&timeline, copy, ticks);
        for (uint64_t left = SHARED_GET(stack->refused_stops); left > 0 && copy->journal.depth > 0;
             left--)
            tbk_ledger_close(copy, NO_SLOT);
        tbk_calls_copy_open(stack, copy);
    }
    if (copied && SHARED_GET(stack->fresh_probes))
        tbk_probes_copy(stack, copy);
    stack_unlock(stack);
    if (!copied) {
        *no_memory |= !cloned;
        tbk_stack_destroy_copy(copy);
        return NULL;
    }
    return copy;
}

void tbk_stack_destroy_copy(struct ledger *copy)
{
    if (copy)
        tbk_ledger_release(copy);
    free(copy);
}
