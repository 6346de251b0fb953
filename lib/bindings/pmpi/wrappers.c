/* The wrappers of functions.table. */
#include "bindings/pmpi/abandoned.h"
#include "bindings/pmpi/bytes.h"
#include "bindings/pmpi/callers.h"
#include "bindings/pmpi/life.h"
#include "bindings/pmpi/notes/notes.h"
#include "bindings/pmpi/persistent.h"
#include "bindings/pmpi/receivers.h"
#include "bindings/pmpi/sessions.h"
#include "bindings/pmpi/world.h"
#include "core/calls/polls.h"
#include "core/os/clock.h"
#include "record/instants/private.h"

enum role { ORDINARY, POST, COMPLETE, PERSIST, POLL, POLL_SOME, PEEK };

#define IS_POLL(role) ((role) >= POLL)
#define COMPLETES(role) ((role) == COMPLETE || (role) == POLL || (role) == POLL_SOME)

struct call {
    uint64_t start, bytes;
    call_id id;
    enum role role;
    uint32_t number;         /* the wrapper's */
    const void *from;        /* the return address */
    struct caller *skipped;  /* for a poll that is not timed */
    struct note *note;       /* or NULL */
    const MPI_Comm *meeting; /* of a collective that its ranks leave together; or NULL */
    bool found_nothing, is_weighed;
    uint64_t weight; /* the counter's ticks outside MPI's own function */
};

static _Thread_local struct {
    /* What this thread has posted since it last completed anything, or else before that. It is the
     * size by which a wait is told from a transfer. */
    uint64_t posted;
    bool is_completing;
    uint8_t until_weighing;
} thread __attribute__((tls_model("initial-exec")));

/* A wrapper's number is its function's, perhaps with this bit. */
#define BY_PMPI_NAME 0x10000U

ALWAYS_INLINE uint32_t function_at(const void *from, uint32_t number)
{
    return number & BY_PMPI_NAME ? function_by_pmpi_name(number ^ BY_PMPI_NAME, from) : number;
}

/* All wrappers share their start and their end, so that a call finds that code in the cache.
 *
 * Only a trace needs the notes of an untimed poll. A hang shows in the timed ones, and each
 * checkpoint has the next poll timed. */
NEVER_INLINE void begin_call(struct call *call, uint32_t number, enum role role, const void *from,
                             const void *stack)
{
    enum { WEIGH_ONE_IN = 61 };
    *call = (struct call){.role = role, .number = number, .from = from};
    if (UNLIKELY(thread.until_weighing-- == 0)) {
        thread.until_weighing = WEIGH_ONE_IN - 1;
        call->is_weighed = SHARED_GET(tbk_private_thread_stack->mode) == MODE_COUNTER;
        call->weight = call->is_weighed ? 0 - counter_read() : 0;
    }
    call->id = call_from(site_of_caller(from, stack), function_at(from, number));
    call->skipped = UNLIKELY(IS_POLL(role)) ? tbk_private_skip_poll(call->id) : NULL;
    call->start = call->skipped ? UNTIMED_POLL : tbk_private_call_begin(call->id);
    if (UNLIKELY(call->start == NO_CALL) && end_abandoned_call(from, stack))
        call->start = tbk_private_call_begin(call->id);
    if (tbk_notes.are_on && (!call->skipped || tbk_notes.are_traced))
        call->note = note_open(call->id, IS_POLL(role));
}

/* Threads count by themselves, since only one thread's collectives have an order. */
NEVER_INLINE void note_meeting(const struct call *call)
{
    static _Thread_local uint64_t meetings __attribute__((tls_model("initial-exec")));
    int size = 0;
    if (handle_bits(*call->meeting) != MPI_COMM_WORLD &&
        (PMPI(Comm_size)(*call->meeting, &size) != MPI_SUCCESS || size != tbk_world.size))
        return;
    meetings++;
    if (call->start != NO_CALL)
        tbk_private_ranks_meet(meetings);
}

/* What timing costs in this run, with the caches as the program leaves them. A call that was
 * interrupted, or in which a recorder had a rare job, would stand for too many. */
NEVER_INLINE void add_weight(uint64_t ticks)
{
    enum { OWN_READS = 2, MOST_READS = 300 };
    struct caller *caller = caller_of(&tbk_private_thread_stack->ledger);
    ticks -= caller ? OWN_READS * caller->read_cost : 0;
    if (caller && ticks < MOST_READS * caller->read_cost) {
        SHARED_ADD(caller->weighed_calls, 1);
        SHARED_ADD(caller->weighed_ticks, ticks);
    }
}

/* 0 if its polls must all come to begin_call. */
static uintptr_t key_for_skipping(const struct call *poll)
{
    const struct return_address *entry = tbk_return_address((uintptr_t)poll->from);
    return entry && entry->site == call_site(poll->id) && !tbk_notes.are_traced
               ? poll_key(poll->number, poll->from)
               : 0;
}

NEVER_INLINE void end_call(const struct call *call)
{
    note_close(&call->note);
    if (UNLIKELY(call->skipped && call->found_nothing)) {
        end_empty_poll(call->skipped);
        return;
    }
    if (UNLIKELY(call->start == NO_CALL))
        return;
    if (call->role == POST)
        thread.posted = (thread.is_completing ? 0 : thread.posted) + call->bytes;
    if (call->role == POST || COMPLETES(call->role))
        thread.is_completing = call->role != POST;
    uint64_t size = COMPLETES(call->role) ? thread.posted : call->bytes;
    if (IS_POLL(call->role))
        tbk_private_poll_end(call->start, call->id, !call->found_nothing, size,
                             key_for_skipping(call));
    else
        tbk_private_call_end(call->start, call->id, call->bytes, size);
    if (UNLIKELY(call->is_weighed))
        add_weight(call->weight + counter_read());
}

/* One that has found something, or failed. Returns the code. */
NEVER_INLINE int end_untimed_poll(int code, uint32_t number, enum role role, const void *from,
                                  const void *stack)
{
    call_id id = call_from(site_of_caller(from, stack), function_at(from, number));
    end_call(&(struct call){UNTIMED_POLL, .id = id, .role = role, .number = number, .from = from});
    return code;
}

/* The first call of a function, and each one that is not timed. */
NEVER_INLINE struct next find_wrapped(any_function *cache, const char *name, const void *caller)
{
    struct next next = tbk_next_for(cache, name, caller);
    if (next.is_timed)
        tbk_note_mpi_in_use();
    return next;
}

/* For the table's statements. Requests are tracked even while nothing is recorded, since they may
 * be started later. */
#define FORGET(request) \
    if (request)        \
    tbk_persistent_set(handle_at(request, 0), 0, NO_RECEIVER)
#define TAKE(count, requests)                                                  \
    struct started started __attribute__((cleanup(tbk_persistent_put_back))) = \
        tbk_persistent_take(count, requests)

/* No rank leaves before the last has come, and little is left to do then. */
#define MEET_IF(condition) (call.meeting = (condition) ? &comm : NULL)

/* A message that is cancelled, or that a poll takes, would put the counts of messages out of step.
 */
#define DOUBT_COUNTS() SHARED_SET(tbk_notes.counts_are_unsure, true)

/* For the notes that wrappers.awk writes. */
#define STATEMENTS(...) __VA_ARGS__
#define BYTES_SO_FAR (call.start == NO_CALL || call.role == PERSIST ? UNKNOWN_BYTES : call.bytes)
#define RETIRE(kind, pointer)          \
    if (tbk_notes.are_on && (pointer)) \
    tbk_communicator_retire(HANDLE(kind, handle_at(pointer, 0)))
#define KEEP_STATUSES(name, ignored) \
    if (tbk_notes.are_traced)        \
    (name) = tbk_trace_statuses(note, name, (name) == (ignored))
#define USED_STATUSES(name, ignored) ((name) == (ignored) ? NULL : (name))
#define COMPLETED(...)                               \
    if (tbk_notes.are_traced && !call.found_nothing) \
    tbk_trace_completed(note, __VA_ARGS__)

#define AFTER_PERSIST(amount, receiver) tbk_persistent_set(handle_at(request, 0), amount, receiver)
#define AFTER_ORDINARY(amount, receiver) \
    (call.start == NO_CALL ? (void)0 : count_message(receiver, call.bytes = (amount)))
#define AFTER_POST AFTER_ORDINARY
#define AFTER_COMPLETE AFTER_ORDINARY
#define AFTER_POLL(...) (call.found_nothing = !*flag)
#define AFTER_POLL_SOME(...) (call.found_nothing = *done == 0)
#define AFTER_PEEK AFTER_POLL

/* `from` and `stack` are the return address and the stack pointer of the wrapper's caller. */
#define TIME_CALL(from, stack, symbol, number, role, arguments, amount, before, receiver, \
                  notes_before, freeing, notes_after)                                     \
    struct next next = FIND_NEXT(next_##symbol, find_wrapped, #symbol, from);             \
    __typeof__(&wrapped_##symbol) real = (__typeof__(real))next.function;                 \
    if (UNLIKELY(!next.is_timed))                                                         \
        return real arguments;                                                            \
    struct call call __attribute__((cleanup(end_call)));                                  \
    begin_call(&call, number, role, from, stack);                                         \
    before;                                                                               \
    struct note *note = call.note;                                                        \
    if (LIKELY(note)) {                                                                   \
        STATEMENTS notes_before note->has_failed = true;                                  \
    }                                                                                     \
    STATEMENTS freeing;                                                                   \
    END_CALL_IF_THROWN();                                                                 \
    if (UNLIKELY(call.is_weighed))                                                        \
        call.weight += counter_read();                                                    \
    int code = real arguments;                                                            \
    if (UNLIKELY(call.is_weighed))                                                        \
        call.weight -= counter_read();                                                    \
    if (UNLIKELY(code != MPI_SUCCESS))                                                    \
        return code;                                                                      \
    AFTER_##role(amount, receiver);                                                       \
    if ((role) == ORDINARY && call.meeting)                                               \
        note_meeting(&call);                                                              \
    if (LIKELY(note)) {                                                                   \
        note->has_failed = false;                                                         \
        note->traced.bytes = call.bytes;                                                  \
        STATEMENTS notes_after                                                            \
    }                                                                                     \
    return code

#define DEFINE_ORDINARY(symbol, number, role, parameters, ...)                              \
    int wrapped_##symbol parameters                                                         \
    {                                                                                       \
        TIME_CALL(__builtin_return_address(0), __builtin_dwarf_cfa(), symbol, number, role, \
                  __VA_ARGS__);                                                             \
    }
#define DEFINE_POST DEFINE_ORDINARY
#define DEFINE_COMPLETE DEFINE_ORDINARY
#define DEFINE_PERSIST DEFINE_ORDINARY

/* The way of an untimed poll is a function of its own, so that it saves few registers. */
#define DEFINE_POLLING(found, symbol, number, role, parameters, arguments, ...)                 \
    NEVER_INLINE int timed_##symbol(STATEMENTS parameters, const void *from, const void *stack) \
    {                                                                                           \
        TIME_CALL(from, stack, symbol, number, role, arguments, __VA_ARGS__);                   \
    }                                                                                           \
    int wrapped_##symbol parameters                                                             \
    {                                                                                           \
        struct caller *skipped =                                                                \
            try_skip_poll_again(poll_key(number, __builtin_return_address(0)));                 \
        if (UNLIKELY(!skipped))                                                                 \
            return timed_##symbol(STATEMENTS arguments, WRAPPERS_CALLER);                       \
        END_CALL_IF_THROWN();                                                                   \
        int code = ((__typeof__(&wrapped_##symbol))SHARED_GET(next_##symbol))arguments;         \
        if (UNLIKELY(code != MPI_SUCCESS || (found) != 0))                                      \
            return end_untimed_poll(code, number, role, WRAPPERS_CALLER);                       \
        end_empty_poll(skipped);                                                                \
        return MPI_SUCCESS;                                                                     \
    }
#define DEFINE_POLL(...) DEFINE_POLLING(*flag, __VA_ARGS__)
#define DEFINE_POLL_SOME(...) DEFINE_POLLING(*done, __VA_ARGS__)
#define DEFINE_PEEK DEFINE_POLL

/* The C name is not the symbol's, which collect/any/mpi.h may declare. */
#define DEFINE(symbol, number, role, parameters, ...)          \
    static any_function next_##symbol;                         \
    EXPORTED int wrapped_##symbol parameters __asm__(#symbol); \
    DEFINE_##role(symbol, number, role, parameters, __VA_ARGS__)

#define FUNCTION(name)
#define WRAPPER(name, symbol, ...)                     \
    DEFINE(MPI_##symbol, FUNCTION_##name, __VA_ARGS__) \
    DEFINE(PMPI_##symbol, BY_PMPI_NAME | FUNCTION_##name, __VA_ARGS__)

#include "lib/bindings/pmpi/functions.inc"
