/* What one stack has recorded: its journal, each account's totals, the call tree and charges.
 *
 * While frames follow each other closely, each start posts the frame that it overwrites, and that
 * work hides in the latency of the clock read. While frames are sparse, the program's work evicts
 * the tree from the caches between them. Then frames are posted in batches, and most starts only
 * append.
 *
 * A frame that is still open when its turn comes is pinned: it moves out of the ring, and its
 * descendants are posted to a pending tree, which is grafted onto the outer tree at its stop.
 * Pinned frames are always the outermost ones. */
#ifndef TBK_LEDGER_LEDGER_H
#define TBK_LEDGER_LEDGER_H

#include "core/ledger/attachment.h"
#include "core/ledger/charges.h"
#include "core/ledger/journal.h"

#define MAX_PATHS 65536U

struct tally {
    uint64_t calls, self, inclusive;
    union {
        uint64_t covered_until; /* frames that end by then lie inside one that `inclusive` counts */
        uint64_t open_frames;   /* in a sum of ledgers */
    };
};

/* What is set aside while a frame is pinned. */
struct pin {
    struct tree other_tree;     /* the outer tree; between pins, a spare pending one */
    uint64_t *inclusive_before; /* by slot, as the frame started: recursion must not count twice */
    uint32_t slots_before;
};

struct ledger {
    struct journal journal;
    struct tally *tallies; /* by slot */
    struct tree tree;      /* the innermost pinned frame's pending tree, or the finished one */
    bool is_sparse;        /* as the frames of the journal's last turn were */
    bool watches_starts;   /* some watcher has `opens` */
    void (*settle)(struct ledger *ledger);           /* see ledger_settle; or NULL */
    struct attachment *attachments[MAX_FEATURES];    /* by feature; or NULL */
    struct attachment *watchers[MAX_FEATURES + 1];   /* those that watch frames, and then NULL */
    call_listener *call_listeners[MAX_FEATURES + 1]; /* each `call_ends`, and then NULL */
    struct charges charges;
    tbk_account *accounts; /* by slot */
    uint32_t slots, tally_capacity, account_capacity;
    uint32_t pinned;        /* how many frames are */
    uint32_t outer_nodes;   /* in the pending trees that are set aside */
    uint32_t moved;         /* the frames that have been open since a move to another thread */
    uint64_t earlier_turns; /* as bytes of journal */
    uint64_t turn_began;
    uint64_t dense_frames; /* in turns that were not sparse */
    uint64_t posted_until; /* the journal holds nothing from before this ledger_started() */
    int64_t resident;      /* the process's bytes, as a recorder last read them; or 0 */
    bool cut;              /* some path found no room */
    bool incomplete;       /* some figure was lost for want of memory */
    struct closed_frame last_closed;               /* on the careful path */
    struct pin pins[TBK_MAX_DEPTH + 1];            /* by depth */
    uint64_t ticks_before_move[TBK_MAX_DEPTH + 1]; /* by depth */
};

/* The open frame at this depth. */
static inline struct frame *ledger_frame(const struct ledger *ledger, uint64_t depth)
{
    return journal_frame(&ledger->journal, depth);
}

/* Adds the charges that have only been counted so far. It comes before all that reads or moves
 * charges, within a write or under the stack's lock. */
ALWAYS_INLINE void ledger_settle(struct ledger *ledger)
{
    if (UNLIKELY(ledger->settle))
        ledger->settle(ledger);
}

/* The frames that were ever started, as bytes of journal. */
static inline uint64_t ledger_started(const struct ledger *ledger)
{
    return ledger->earlier_turns + ledger->journal.cursor;
}

/* The frame that was started at this value of ledger_started(). */
static inline struct frame *ledger_place(const struct ledger *ledger, uint64_t started)
{
    return journal_at(&ledger->journal, started % JOURNAL_BYTES);
}

static inline uint64_t ledger_oldest_unposted(const struct ledger *ledger)
{
    uint64_t started = ledger_started(ledger);
    return started - ledger->posted_until > JOURNAL_BYTES ? started - JOURNAL_BYTES
                                                          : ledger->posted_until;
}

/* The feature's attachment, or NULL. */
ALWAYS_INLINE void *ledger_attachment(const struct ledger *ledger, uint32_t feature)
{
    return __atomic_load_n(&ledger->attachments[feature], __ATOMIC_ACQUIRE);
}

/* The hot path: posts a closed frame to its account, and to its path's node if it has one. */
ALWAYS_INLINE void ledger_post(struct ledger *ledger, const struct frame *frame, uint32_t tag,
                               struct node *node)
{
    /* One shift both drops the depth and multiplies the slot by the size of a tally. */
    enum { SHIFT = TAG_DEPTH_BITS - 5 };
    _Static_assert(sizeof(struct tally) == 1 << 5 && TBK_MAX_DEPTH < 1 << SHIFT, "the shift fits");
    struct tally *tally = (void *)((char *)ledger->tallies + (tag >> SHIFT));
    uint64_t ticks = frame->end;
    bool is_outermost = LIKELY(ticks > tally->covered_until);
    if (is_outermost)
        SHARED_SET(tally->covered_until, ticks);
    ticks -= frame->start;
    if (is_outermost)
        SHARED_ADD(tally->inclusive, ticks);
    if (node) {
        SHARED_ADD(node->ticks, ticks);
        SHARED_ADD(node->calls, 1);
    }
    SHARED_ADD(tally->self, ticks - frame->nested);
    SHARED_ADD(tally->calls, 1);
}

/* The rest need the stack's lock, or a copy. */

/* Sets up a ledger that is all zeros. Its time starts at 0. */
bool tbk_ledger_init(struct ledger *ledger);
void tbk_ledger_release(struct ledger *ledger);

/* Returns a new slot for the account, or NO_SLOT without memory. */
uint32_t tbk_ledger_add_slot(struct ledger *ledger, tbk_account account);

/* The ledger takes it over. The feature has none here yet. */
void tbk_ledger_attach(struct ledger *ledger, uint32_t feature, struct attachment *attachment);

/* Finds the feature's attachment, or attaches one of zeros. NULL without memory, which marks the
 * ledger. */
void *tbk_ledger_provide(struct ledger *ledger, uint32_t feature,
                         const struct attachment_type *type);

/* The innermost frame's charge with this key; NULL without memory, which marks the ledger. */
struct charge *tbk_ledger_charge(struct ledger *ledger, struct charge_key key);

/* Opens a frame now; fewer than TBK_MAX_DEPTH are open. */
void tbk_ledger_open(struct ledger *ledger, uint32_t slot, const void *site);

/* Closes the innermost frame now. NO_SLOT discards it. */
void tbk_ledger_close(struct ledger *ledger, uint32_t slot);

/* Posts the whole journal, which holds no open frame. */
void tbk_ledger_post_all(struct ledger *ledger);

/* Forgets all figures. Open frames restart now. */
void tbk_ledger_clear(struct ledger *ledger);

/* The same, for a stack whose figures so far were left with another thread. An open frame still
 * ends as one call, of its whole length. */
void tbk_ledger_move_on(struct ledger *ledger);

/* The inclusive ticks that a slot had as the frame pinned at this depth started. */
uint64_t tbk_ledger_inclusive_before(const struct ledger *ledger, uint64_t depth, uint32_t slot);

/* Makes room for this many slots. */
bool tbk_ledger_reserve(struct ledger *ledger, uint32_t slots);

#endif
