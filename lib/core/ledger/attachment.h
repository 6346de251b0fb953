/* A feature's own state for one ledger. It begins with a struct attachment, whose functions the
 * ledger calls. `is_ready` is required with `closes`, and `refresh` if the hot path writes
 * anything.
 *
 * An attachment with `closes` is a watcher. Its `opens` and `closes` run on the hot path, without a
 * lock, whenever `is_ready` has said yes. Another thread may be copying meanwhile, so they write
 * with SHARED_SET or shared_copy, and `refresh` copies all that they write. Everything else, except
 * `call_ends`, runs under the stack's lock.
 *
 * A snapshot closes the frames that are still open in its copy, so a clone's `closes` sees those.
 */
#ifndef TBK_LEDGER_ATTACHMENT_H
#define TBK_LEDGER_ATTACHMENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct ledger;

struct attachment {
    const struct attachment_type *type;
};

/* The frame that has just closed. */
struct closed_frame {
    uint32_t depth, slot; /* NO_SLOT if it was discarded */
    uint64_t ticks;
};

/* The owner has ended a timed MPI call, which has this call_id. No lock is held. */
typedef void call_listener(struct ledger *ledger, uint32_t call);

/* Except for `is_ready`, false or NULL means that memory ran out. */
struct attachment_type {
    size_t size; /* from calloc, and freed by the ledger; or 0 if the feature sees to that */

    /* Whether a frame at this depth can open, or close under this slot, without allocating. */
    bool (*is_ready)(const struct attachment *own, uint32_t depth, uint32_t slot);
    bool (*opens)(struct attachment *own, uint32_t depth);
    bool (*closes)(struct attachment *own, struct ledger *ledger, struct closed_frame frame);

    call_listener *call_ends;

    /* A frame closes that was open at tbk_ledger_move_on. It is called under the lock. */
    void (*closes_moved)(struct attachment *own, struct ledger *ledger, struct closed_frame frame);

    /* `clear` forgets all figures. tbk_ledger_move_on first calls `carry` for each open frame, to
     * set aside what the frame has measured so far. */
    void (*clear)(struct attachment *own, bool keeps_carried);
    bool (*carry)(struct attachment *own, uint32_t depth);

    /* As tbk_ledger_clone and tbk_ledger_refresh. A copy starts as zeros, and is released even if
     * `clone` fails. With neither function, copies have no attachment. */
    bool (*clone)(struct attachment *copy, const struct attachment *own);
    void (*refresh)(struct attachment *copy, const struct attachment *own);

    /* Adds a copy's figures to another ledger, where its slots are `slots`. */
    bool (*add_to)(struct ledger *sum, const struct attachment *own, const uint32_t *slots);

    void (*release)(struct attachment *own); /* what it holds */
};

#endif
