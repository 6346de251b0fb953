/* The timing thread's resources by account. System calls at every frame would cost too much. So the
 * counters are read at the first edge of a frame or an MPI call after a short wait, and the change
 * is booked to the frame that has just run. */
#ifndef TBK_RESOURCES_USAGE_H
#define TBK_RESOURCES_USAGE_H

#include "core/books/stack.h"
#include "record/numbers.h"
#include "record/resources/counters.h"
#include "record/resources/losses.h"

struct amounts {
    int64_t of[RESOURCES];
};

/* Under the stack's lock, except for `last_close`, which is the owner's alone. */
struct usage {
    struct attachment attachment;
    struct counters counters;
    struct losses losses;  /* blocked and kernel time */
    bool is_running;       /* the last reading is the start of time that counts */
    bool mpi_uses_sockets; /* so that its bytes look like a file's */
    uint64_t offset;       /* the stack's, at the last reading */
    uint64_t read_at, last_close, calls_before, cost, paid_until; /* ticks */
    uint64_t due, may_nap_until, spent;                           /* ticks too */
    uint64_t calm; /* nanoseconds since a reading last showed a loss */
    int64_t sleep; /* nanoseconds just booked as blocked, which may be a wait between polls */
    uint64_t sleep_ticks;
    uint32_t booked_depth; /* no deeper frame has amounts */
    uint32_t capacity;
    struct amounts *by_slot, in_short_frames;
    struct amounts by_depth[TBK_MAX_DEPTH + 1]; /* depth 0 is MISC */
};

/* NULL if the ledger has none. */
static inline struct usage *usage_of(const struct ledger *ledger)
{
    return ledger_attachment(ledger, FEATURE_resources);
}

/* For a checkpoint of a thread that has not come by for long. */
void tbk_usage_complete_copy(const struct stack *stack, struct ledger *copy);

/* The rest are for a stack that has been entered. */

/* NULL without memory. */
struct usage *tbk_usage_attach(struct ledger *ledger);

/* As the owner enters and leaves. */
void tbk_usage_read_if_due(struct usage *usage, struct stack *stack);
void tbk_usage_settle_sleep(struct usage *usage, struct ledger *ledger);

#endif
