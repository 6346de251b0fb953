/* All that runs here takes no lock, allocates nothing, and calls libc only to reach the kernel.
 * tests/bindings/probe/handler.sh checks that. */
#include "bindings/probe/handler.h"

#include <errno.h>
#include <timebook/probe.h>
#include <unistd.h>

#include "bindings/probe/hardware/registers.h"
#include "bindings/probe/hardware/vectors.h"
#include "bindings/probe/kernel/interruption.h"
#include "bindings/probe/kernel/kernel_timer.h"
#include "bindings/probe/reentry.h"
#include "bindings/probe/signals.h"
#include "bindings/probe/timers.h"
#include "bindings/probe/unwinding/memo.h"
#include "bindings/probe/unwinding/workspace.h"
#include "core/base/shared.h"
#include "core/books/timing.h"
#include "core/os/system_clocks.h"
#include "record/instants/private.h"
#include "record/sampling/private.h"

static struct {
    bool is_on;
    uint64_t nanoseconds, lost;
    size_t depth;
    int running;
} handler;

/* A probe by hand is for the caller of the function whose registers these are. */
struct position {
    uintptr_t address;
    const mcontext_t *registers;
    bool is_by_hand;
};

/* A path that lacks a place is not remembered, so that the place gets another chance. */
static struct known_stack unwind(struct workspace *room, const struct memo_key *key, size_t skipped)
{
    size_t depth = key->python ? tbk_python_unwind(&room->python, &room->frame, skipped,
                                                   room->stack, handler.depth, &room->trail)
                               : tbk_unwind_stack(&room->frame, skipped, room->stack, handler.depth,
                                                  &room->trail);
    struct known_stack stack = {ROOT_OF_STACKS,
                                key->python && depth > 0 ? room->stack[0] : key->leaf};
    while (stack.caller != NO_NODE && depth > 1) {
        stack.caller = tbk_probe_child(stack.caller, room->stack[--depth]);
        room->trail.is_whole &=
            tbk_probe_nodes[stack.caller].code.place == room->stack[depth].place;
    }
    tbk_memo_keep(key, &room->trail, stack);
    return stack;
}

/* Python's innermost frame may become the leaf. */
static uint32_t node_of_caller(struct position position, struct code *leaf)
{
    struct workspace *room = handler.depth > 1 ? tbk_workspace_take() : NULL;
    if (!room)
        return ROOT_OF_STACKS;
    tbk_frame_begin(&room->frame, position.registers);
    const struct memo_key key = {*leaf, room->frame.registers[STACK_REGISTER],
                                 tbk_python_read(&room->python, pthread_self(), handler.depth)};
    struct known_stack stack = tbk_memo_find(&key, &room->frame);
    if (stack.caller == NO_NODE)
        stack = unwind(room, &key, position.is_by_hand);
    tbk_workspace_return(room);
    *leaf = stack.leaf;
    return stack.caller;
}

static bool add(struct position position, uint64_t nanoseconds)
{
    uint64_t began = tbk_private_moment();
    struct code code = tbk_unwind_leaf(position.address);
    uint32_t caller = node_of_caller(position, &code),
             leaf = caller == NO_NODE ? NO_NODE : tbk_probe_child(ROOT_OF_LEAVES, code),
             node = leaf == NO_NODE ? NO_NODE : tbk_probe_child(caller, code);
    if (node == NO_NODE)
        return false;
    tbk_probe_count(node, nanoseconds);
    tbk_probe_count(leaf, nanoseconds);
    if (!position.is_by_hand) {
        tbk_note_registers(leaf, position.registers);
        tbk_private_note_pace(nanoseconds);
    }
    tbk_private_charge_probe(leaf, nanoseconds);
    tbk_private_time_probe(node, began);
    return true;
}

static bool take_probe(struct position position, uint64_t nanoseconds)
{
    __atomic_fetch_add(&handler.running, 1, __ATOMIC_SEQ_CST);
    bool is_on = __atomic_load_n(&handler.is_on, __ATOMIC_SEQ_CST);
    if (is_on && !add(position, nanoseconds))
        __atomic_fetch_add(&handler.lost, 1, __ATOMIC_RELAXED);
    __atomic_fetch_sub(&handler.running, 1, __ATOMIC_SEQ_CST);
    return is_on;
}

static void take_kernel_probe(const mcontext_t *registers)
{
    struct position position = {ADDRESS_IN(*registers), registers, false};
    enum mark mark = MARK_KERNEL;
    __atomic_fetch_add(&handler.running, 1, __ATOMIC_SEQ_CST);
    uint64_t nanoseconds = __atomic_load_n(&handler.is_on, __ATOMIC_SEQ_CST)
                               ? tbk_kernel_timer_take(position.address, &mark)
                               : 0;
    if (nanoseconds > 0) {
        struct code code = tbk_unwind_leaf(position.address);
        uint32_t caller = node_of_caller(position, &code);
        tbk_probe_count_mark(caller == NO_NODE ? NO_NODE : tbk_probe_child(caller, code), mark,
                             nanoseconds);
    }
    __atomic_fetch_sub(&handler.running, 1, __ATOMIC_SEQ_CST);
}

/* The end of an alternate stack is known, and seldom has a guard page. */
ALWAYS_INLINE bool has_room(const stack_t *alternate)
{
    uintptr_t left = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)alternate->ss_sp;
    return left >= alternate->ss_size || left >= PROBE_STACK_BYTES;
}

/* Signals that came meanwhile take no probes, so that the program always gets its turn. */
static void handle(int number, siginfo_t *signal, void *context)
{
    (void)number;
    if (!has_storage_of_libc())
        return;
    const ucontext_t *interrupted = context;
    const mcontext_t *registers = &interrupted->uc_mcontext;
    mute_hooks();
    int callers_errno = errno;
    uint64_t began = raw_nanoseconds_on(CLOCK_REALTIME);
    bool is_trial = false, may_probe = has_room(&interrupted->uc_stack);
    bool may_probe_kernel = may_probe;
    do {
        if (tbk_interruption_is_trial(signal)) {
            is_trial = true;
            continue;
        }
        if (is_of_kernel_timer(signal)) {
            if (may_probe_kernel)
                take_kernel_probe(registers);
            may_probe_kernel = false;
            continue;
        }
        uint64_t nanoseconds = tbk_timers_take(signal, began);
        if (nanoseconds == 0)
            tbk_signal_pass_on(signal, context);
        else if (may_probe)
            take_probe((struct position){ADDRESS_IN(*registers), registers, false}, nanoseconds);
        may_probe = false;
    } while (tbk_signal_take_pending(signal));
    if (!is_trial)
        tbk_interruption_count(raw_nanoseconds_on(CLOCK_REALTIME) - began);
    errno = callers_errno;
    unmute_hooks();
}

int tbk_probe_now(void)
{
    mute_hooks();
    int callers_errno = errno;
    ucontext_t here;
    getcontext(&here);
    bool is_taken = take_probe(
        (struct position){(uintptr_t)__builtin_return_address(0) - 1, &here.uc_mcontext, true},
        handler.nanoseconds);
    errno = callers_errno;
    unmute_hooks();
    return is_taken || tbk_private_is_off() ? 0 : TBK_ERR_STATE;
}

bool tbk_handler_install(uint64_t nanoseconds, size_t depth)
{
    handler.nanoseconds = nanoseconds;
    handler.depth = depth;
    tbk_memo_clear();
    tbk_vectors_offered();
    return tbk_signal_claim(handle);
}

void tbk_handler_switch(bool is_on)
{
    __atomic_store_n(&handler.is_on, is_on, __ATOMIC_SEQ_CST);
}

void tbk_handler_await(void)
{
    enum { PAUSES = 10000, PAUSE_MICROSECONDS = 100 };
    for (int pause = 0; pause < PAUSES && __atomic_load_n(&handler.running, __ATOMIC_SEQ_CST) > 0;
         pause++)
        usleep(PAUSE_MICROSECONDS);
}

void tbk_handler_forget(void)
{
    tbk_handler_switch(false);
    handler.running = 0;
    tbk_workspace_return_all();
}

uint64_t tbk_handler_lost(void)
{
    return SHARED_GET(handler.lost);
}
