/* A stack: a ledger, and the rules by which its owner and other threads share it.
 *
 * The owner's hot path takes no lock; it raises `writing` while it writes. Anything more, such
 * as allocating, is done on the careful path, under the stack's lock. Another thread copies the
 * ledger under that lock and repeats the copy if a write came between. It also shuts the gate,
 * which sends the owner to the lock at its next call, so the copy cannot be starved. */
#ifndef TBK_RECORD_STACK_H
#define TBK_RECORD_STACK_H

#include <pthread.h>

#include "record/accounts.h"
#include "record/busy.h"
#include "record/timeline.h"

enum gate {
    GATE_COUNTER,  /* the hot path, on the processor's counter */
    GATE_CLOCK,    /* the hot path, on a clock that is a function */
    GATE_DETAILED, /* under the lock, for phases and meters */
    GATE_HALTED,   /* frames are only counted, so that they pair up */
    GATE_SHUT      /* the careful path */
};

/* An MPI function's number is added to the last. */
enum { IN_NO_CALL, IN_OWN_CALL, IN_FIRST_FUNCTION };

enum note_kind { NOTE_CLOSED_EARLY, NOTE_INVALID_START, NOTE_TOO_DEEP };

/* What a mistake leaves behind, so that the stop that follows from it is understood. A note holds
 * until the frame at its depth closes. */
struct note {
    enum note_kind kind;
    tbk_account account;
    uint32_t depth;
    uint64_t count;
};

#define MAX_NOTES (2 * TBK_MAX_DEPTH)

struct stack {
    /* The gate and the floor again, folded into one comparison for the counter's hot path. */
    uint64_t counter_ceiling, counter_floor;
    uint32_t gate;
    uint64_t floor; /* frames at this depth or less close on the careful path */
    bool writing;
    uint64_t short_call; /* ticks: no call up to this is long */
    uint64_t offset;     /* the clock less the stack's time */
    /* By account: its slot. 0 before first use, and negated while a note names the account; both
     * keep it off the hot path. It is mapped, so that only pages in use take memory. */
    int32_t *slots;
    struct ledger ledger;

    pthread_mutex_t lock;
    struct tbk_book *book;
    struct lane *lane; /* these three under LOCK_BOOK */
    struct stack *next, **link;
    struct fresh_probes *fresh_probes; /* or NULL; see probes.h */
    struct parcel *parcels;            /* a coroutine's, newest first */
    bool is_claimed;                   /* a coroutine's, by the thread that runs it */
    tbk_account runtimes_account;      /* for the scheduler's or the poller's stack; else 0 */
    uint64_t call_start;               /* of a call that was made with another book current */
    meter_counts readings;             /* of the meters; only the owner touches them */
    meter_counts offsets; /* the readings less the stack's own counts, for this many meters: */
    uint32_t readings_valid;
    bool orphaned;     /* fork left the owner behind in the middle of a write */
    uint64_t stuck_at; /* the owner's progress, plus 1, when a copy last waited for it in vain */
    struct timeline timeline;
    bool reading_is_stale; /* the owner may have read the clock before the latest orders */
    uint64_t halts_seen;
    uint64_t started_in_halt; /* frames that the ledger will get when time resumes */
    uint64_t too_deep;        /* open frames past TBK_MAX_DEPTH */
    uint64_t refused_stops;   /* innermost frames that are to be discarded; see frames.c */
    uint32_t note_count;
    struct note notes[MAX_NOTES];
    uint16_t
        closed_early[MAX_NOTES + TBK_MAX_DEPTH]; /* room for one stop, off the thread's stack */
};

extern _Thread_local struct stack *tbk_current_stack STACK_TLS_MODEL;

ALWAYS_INLINE void stack_lock(struct stack *stack)
{
    busy_begin();
    pthread_mutex_lock(&stack->lock);
}

ALWAYS_INLINE void stack_unlock(struct stack *stack)
{
    pthread_mutex_unlock(&stack->lock);
    busy_end();
}

/* A signal handler may shut it without the lock. */
static inline void stack_set_gate(struct stack *stack, enum gate gate)
{
    SHARED_SET(stack->gate, gate);
    SHARED_SET(stack->counter_ceiling, gate == GATE_COUNTER ? TBK_MAX_DEPTH : 0);
    SHARED_SET(stack->counter_floor, gate == GATE_COUNTER ? stack->floor : TBK_MAX_DEPTH);
}

ALWAYS_INLINE void stack_begin_write(struct stack *stack)
{
    SHARED_SET(stack->writing, true);
    __atomic_thread_fence(__ATOMIC_RELEASE);
}

ALWAYS_INLINE void stack_end_write(struct stack *stack)
{
    __atomic_store_n(&stack->writing, false, __ATOMIC_RELEASE);
}

struct stack *tbk_stack_create(const struct orders *orders, uint64_t ticks);
void tbk_stack_destroy(struct stack *stack);

/* The owner's careful path. Entering follows the orders and brings the stack's time up to a
 * reading of the clock; leaving opens the gate as far as the stack's state allows. */
void tbk_stack_enter(struct stack *stack, uint64_t ticks);
void tbk_stack_leave(struct stack *stack);

/* Enters, and brings the stack's meters up to date too. They are read before the lock is taken,
 * and under LOCK_BOOK not at all. */
void tbk_stack_enter_metered(struct stack *stack, uint64_t ticks);
void tbk_stack_enter_with_readings(struct stack *stack, uint64_t ticks, uint32_t meters);

ALWAYS_INLINE void stack_apply_readings(struct stack *stack, uint32_t meters)
{
    for (uint32_t meter = 0; meter < meters; meter++)
        stack->ledger.details.now[meter] = stack->readings[meter] - stack->offsets[meter];
}

/* From any thread. */
void tbk_stack_order(struct stack *stack, const struct orders *orders);
void tbk_stack_shut_gate(struct stack *stack);

/* From any thread: a copy of the ledger, brought up to a reading of the clock. NULL if the
 * owner is stuck in the middle of a write; or without memory, which also sets the flag. */
struct ledger *tbk_stack_copy(struct stack *stack, uint64_t ticks, bool *no_memory);
void tbk_stack_destroy_copy(struct ledger *copy);

#endif
