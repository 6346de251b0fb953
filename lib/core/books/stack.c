#include "core/books/stack.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "core/os/clock.h"
#include "core/os/locks.h"

enum { CACHE_LINE = 64 };

struct stack tbk_no_stack;
_Thread_local struct stack *tbk_thread_stack STACK_TLS_MODEL = &tbk_no_stack;
extern _Thread_local struct stack *tbk_private_thread_stack
    __attribute__((alias("tbk_thread_stack")));
struct awake tbk_awake;

void tbk_wake(uint32_t feature)
{
    __atomic_fetch_or(&tbk_awake.all, 1U << feature, __ATOMIC_RELEASE);
    if (tbk_recorders[feature]->reads)
        __atomic_fetch_or(&tbk_awake.readers, 1U << feature, __ATOMIC_RELEASE);
    if (tbk_recorders[feature]->step_ends)
        __atomic_fetch_or(&tbk_awake.of_steps, 1U << feature, __ATOMIC_RELEASE);
    if (tbk_recorders[feature]->in_team)
        __atomic_fetch_or(&tbk_awake.of_teams, 1U << feature, __ATOMIC_RELEASE);
}

const char *tbk_private_leaving_obstacle(void)
{
    bool is_interrupted = is_reentered() || stack_is_being_written(tbk_thread_stack);
    return is_interrupted ? "the program ended in the middle of a call of timebook" : NULL;
}

/* Not by aligned_alloc, after which clearing would touch every page. */
static struct stack *allocate_on_cache_line(void)
{
    _Static_assert(offsetof(struct stack, ledger.journal.frames) % sizeof(struct frame) == 0,
                   "no frame lies on two lines");
    char *allocation = calloc(1, sizeof(struct stack) + CACHE_LINE);
    if (!allocation)
        return NULL;
    struct stack *stack = (void *)(allocation + (0 - (uintptr_t)allocation) % CACHE_LINE);
    stack->allocation = allocation;
    return stack;
}

struct stack *tbk_stack_create(const struct orders *orders, uint64_t ticks)
{
    struct stack *stack = allocate_on_cache_line();
    if (!stack)
        return NULL;
    stack->slots = stack->pending.slots =
        mmap(NULL, SLOT_TABLE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    pthread_mutex_init(&stack->lock, NULL);
    stack_shut(stack);
    stack->due = UINT64_MAX;
    stack->timeline = (struct timeline){.orders = *orders, .resets_done = orders->resets};
    stack->timeline.skew = 0 - orders_time(orders, ticks);
    if (stack->slots == MAP_FAILED || !tbk_ledger_init(&stack->ledger)) {
        tbk_stack_destroy(stack);
        return NULL;
    }
    slot_set_hot(stack->slots, TBK_WHOLE, false); /* its number is 0, like a new entry's */
    return stack;
}

void tbk_stack_destroy(struct stack *stack)
{
    tbk_ledger_release(&stack->ledger);
    pthread_mutex_destroy(&stack->lock);
    if (stack->slots != MAP_FAILED)
        munmap(stack->slots, SLOT_TABLE_BYTES);
    free(stack->allocation);
}

void tbk_stack_order(struct stack *stack, const struct orders *orders)
{
    stack_lock(stack);
    stack->timeline.orders = *orders;
    stack->reading_is_stale = stack != current_stack();
    stack_shut(stack);
    stack_unlock(stack);
}

void tbk_stack_lock_and_shut(struct stack *stack)
{
    stack_lock(stack);
    stack_shut(stack);
    stack_unlock(stack);
}

uint32_t tbk_stack_slot(struct stack *stack, tbk_account account)
{
    if (slot_of(stack->slots, account) == NO_SLOT) {
        stack->slots[account].label = tag_of(tbk_ledger_add_slot(&stack->ledger, account), 0);
        slot_set_hot(stack->slots, account, true);
    }
    return slot_of(stack->slots, account);
}

int tbk_stack_close_as(struct stack *stack, tbk_account account)
{
    uint32_t slot = NO_SLOT;
    if (account != TBK_NONE) {
        tbk_pending_forget_closed_early(&stack->pending, account);
        slot = tbk_stack_slot(stack, account);
    }
    tbk_ledger_close(&stack->ledger, slot);
    tbk_pending_expire(&stack->pending, stack_depth_for_misuse(stack));
    return account != TBK_NONE && slot == NO_SLOT ? TBK_ERR_MEMORY : 0;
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

static void discard_refused_frames(struct stack *stack)
{
    for (; stack->refused_stops > 0; SHARED_SET(stack->refused_stops, stack->refused_stops - 1))
        if (stack_has_programs_frame(stack))
            tbk_stack_close_as(stack, TBK_NONE);
}

static void enter(struct stack *stack, uint64_t ticks, bool has_read)
{
    stack_lock(stack);
    stack_shut(stack); /* against an allocator that records frames */
    ledger_settle(&stack->ledger);
    if (stack->reading_is_stale)
        ticks = read_clock_again(stack, ticks);
    const struct orders *orders = &stack->timeline.orders;
    if (!orders->halted || orders->halts != stack->halts_seen)
        open_frames_started_in_halt(stack);
    struct entry entry = {has_read, stack->was_interrupted || orders->halted ||
                                        orders->halts != stack->halts_seen ||
                                        orders->resets != stack->timeline.resets_done};
    stack->was_interrupted = false;
    stack->halts_seen = orders->halts;
    timeline_advance(&stack->timeline, &stack->ledger, ticks);
    EACH_OF(tbk_awake.all, enters, (stack, entry));
    if (UNLIKELY(stack->refused_stops > 0))
        discard_refused_frames(stack);
}

void tbk_stack_enter(struct stack *stack, uint64_t ticks)
{
    enter(stack, ticks, false);
}

void tbk_stack_enter_after_reading(struct stack *stack, uint64_t ticks)
{
    enter(stack, ticks, true);
}

void tbk_stack_read_and_enter(struct stack *stack, uint64_t ticks)
{
    bool reads = any_feature_reads() && !tbk_holds_book_lock();
    if (reads)
        stack_read_features(stack);
    enter(stack, ticks, reads);
}

static enum record_mode quickest_mode(const struct stack *stack)
{
    if (stack->timeline.orders.halted)
        return MODE_HALTED;
    if (!stack->ledger.tree.nodes)
        return MODE_SHUT;
    return SHARED_GET(tbk_clock_is_counter) ? MODE_COUNTER : MODE_CLOCK;
}

static uint32_t floor_of(const struct stack *stack)
{
    uint32_t floor = stack->too_deep > 0 ? TBK_MAX_DEPTH : stack->ledger.pinned;
    const struct pending_misuse *pending = &stack->pending;
    if (pending->count > 0 && pending->mistakes[pending->count - 1].depth > floor)
        floor = pending->mistakes[pending->count - 1].depth;
    return stack->ledger.moved > floor ? stack->ledger.moved : floor;
}

void tbk_stack_leave(struct stack *stack)
{
    stack->floor = (uint16_t)floor_of(stack);
    stack->offset = timeline_offset(&stack->timeline);
    enum record_mode mode = quickest_mode(stack);
    SHARED_SET(stack->mode, (uint8_t)mode);
    if (mode == MODE_COUNTER && !stack->ledger.watchers[0])
        SHARED_SET(stack->counter_floor, stack->floor);
    if (mode == MODE_COUNTER && !stack->ledger.watches_starts &&
        !(stack->ledger.is_sparse && stack->due != UINT64_MAX))
        SHARED_SET(*(stack->ledger.is_sparse ? &stack->appending_ceiling : &stack->posting_ceiling),
                   TBK_MAX_DEPTH);
    EACH_OF(tbk_awake.all, leaves, (stack));
    stack_unlock(stack);
}
