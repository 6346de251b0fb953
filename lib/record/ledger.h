/* What one stack has recorded: its frames, each account's totals, the call tree and charges.
 *
 * A frame is named only at its stop, so its place in the tree is unknown while its children run.
 * Frames therefore go into a ring, the journal, in the order of their starts, and each start
 * posts the frame that it overwrites. By then that frame is almost always closed, and its parent
 * is posted. The work is constant, and hides in the latency of the clock read.
 *
 * A frame that is still open when its turn comes is pinned: it moves out of the ring, and its
 * descendants are posted to a pending tree, which is grafted onto the outer one at its stop.
 * Pinned frames are always the outermost ones. */
#ifndef TBK_RECORD_LEDGER_H
#define TBK_RECORD_LEDGER_H

#include <timebook.h>

#include "record/charges.h"
#include "record/details.h"
#include "record/tree.h"

#define JOURNAL_SIZE 512U
#define JOURNAL_BYTES (JOURNAL_SIZE * sizeof(struct frame))
#define MAX_PATHS 65536U

/* An account's index among those that this ledger has seen. */
#define NO_SLOT 0U

/* A closed frame's tag is its slot and its depth, from 1. An open one's has TAG_OPEN too, and
 * NO_SLOT while it is unnamed. */
#define TAG_POSTED 0U

struct frame {
    uint64_t start;
    uint64_t end;    /* while open: the address from which it was started */
    uint64_t nested; /* ticks of the closed frames directly inside */
    uint32_t tag;
};

struct tally {
    uint64_t calls, self, inclusive;
    union {
        uint64_t covered_until; /* frames that end by then lie inside one that `inclusive` counts */
        uint64_t open_frames;   /* once the ledger is settled */
    };
};

/* What is set aside while a frame is pinned. */
struct pin {
    struct tree other_tree;     /* the outer tree; between pins, a spare pending one */
    uint64_t *inclusive_before; /* by slot, as the frame started: recursion must not count twice */
    uint32_t slots_before;
};

/* The part of a ledger that the hot path writes, beside tallies, charges and the current tree. */
struct journal {
    uint64_t now;     /* the latest time seen */
    uint64_t started; /* frames ever started, as bytes of journal */
    uint64_t depth;   /* frames open */
    /* The ring, and after it the pinned frames by depth. Depth 0 is the whole run. */
    struct frame frames[JOURNAL_SIZE + TBK_MAX_DEPTH + 1];
    uint32_t open[TBK_MAX_DEPTH + 2]; /* by depth: the open frame's offset in `frames`, in bytes */
};

struct ledger {
    struct tree tree;      /* the innermost pinned frame's pending tree, or the finished one */
    struct tally *tallies; /* by slot */
    struct journal journal;
    /* The call that the owner is in. It ends in the same write that charges it. */
    uint32_t call;
    uint64_t call_began;
    struct charges charges;
    struct details details;
    tbk_account *accounts; /* by slot */
    uint32_t slots, slot_capacity;
    uint32_t pinned;       /* how many frames are */
    uint32_t outer_nodes;  /* in the pending trees that are set aside */
    uint64_t posted_until; /* the journal holds nothing from before this value of `started` */
    bool cut;              /* some path found no room */
    bool incomplete;       /* some figure was lost for want of memory */
    uint32_t moved;        /* the frames that have been open since a move to another thread */
    struct {
        uint32_t slot;
        uint64_t ticks;
    } last_closed;                                 /* on the careful path */
    struct pin pins[TBK_MAX_DEPTH + 1];            /* by depth */
    uint64_t ticks_before_move[TBK_MAX_DEPTH + 1]; /* by depth */
};

static inline uint32_t frame_slot(const struct frame *frame)
{
    return tag_label(frame->tag);
}

static inline bool frame_is_open(const struct frame *frame)
{
    return frame->tag & TAG_OPEN;
}

static inline bool frame_is_closed(const struct frame *frame)
{
    return frame->tag != TAG_POSTED && !frame_is_open(frame);
}

/* The open frame at this depth. */
static inline struct frame *ledger_frame(const struct ledger *ledger, uint64_t depth)
{
    return (void *)((char *)ledger->journal.frames + ledger->journal.open[depth]);
}

/* The place in the ring for a value of `started`. */
static inline struct frame *ledger_place(const struct ledger *ledger, uint64_t started)
{
    return (void *)((char *)ledger->journal.frames + started % JOURNAL_BYTES);
}

static inline uint64_t ledger_oldest_unposted(const struct ledger *ledger)
{
    uint64_t started = ledger->journal.started;
    return started - ledger->posted_until > JOURNAL_BYTES ? started - JOURNAL_BYTES
                                                          : ledger->posted_until;
}

/* These are the hot path. They allocate nothing and need no lock. */

/* Posts a closed frame to its account, and to its path's node if it has one. */
ALWAYS_INLINE void ledger_post(struct ledger *ledger, const struct frame *frame, uint32_t tag,
                               struct node *node)
{
    struct tally *tally = &ledger->tallies[tag_label(tag)];
    uint64_t end = frame->end, ticks = end - frame->start;
    if (LIKELY(end > tally->covered_until)) {
        SHARED_SET(tally->covered_until, end);
        SHARED_ADD(tally->inclusive, ticks);
    }
    if (node) {
        SHARED_ADD(node->ticks, ticks);
        SHARED_ADD(node->calls, 1);
    }
    SHARED_ADD(tally->self, ticks - frame->nested);
    SHARED_ADD(tally->calls, 1);
}

/* Opens a frame at this depth in the next place, whose frame has been posted. */
ALWAYS_INLINE void ledger_open(struct ledger *ledger, uint64_t started, uint64_t depth,
                               uint32_t slot, uint64_t now, const void *site)
{
    struct frame *frame = ledger_place(ledger, started);
    SHARED_SET(frame->start, now);
    SHARED_SET(frame->end, (uintptr_t)site);
    SHARED_SET(frame->nested, 0);
    SHARED_SET(frame->tag, TAG_OPEN | tag_of(slot, depth));
    SHARED_SET(ledger->journal.open[depth], (uint32_t)(started % JOURNAL_BYTES));
    SHARED_ADD(ledger->journal.started, sizeof *frame);
}

/* Closes the innermost frame, which is at this depth. A pinned one needs more. */
ALWAYS_INLINE void ledger_close(struct ledger *ledger, struct frame *frame, uint64_t depth,
                                uint32_t slot, uint64_t now)
{
    SHARED_SET(frame->end, now);
    SHARED_SET(frame->tag, tag_of(slot, depth));
    SHARED_ADD(ledger_frame(ledger, depth - 1)->nested, now - frame->start);
}

/* The rest need the stack's lock, or a copy. */

/* Sets up a ledger that is all zeros. Its time starts at 0. */
bool tbk_ledger_init(struct ledger *ledger);
void tbk_ledger_release(struct ledger *ledger);

/* Gives the account a new slot, or NO_SLOT without memory. */
uint32_t tbk_ledger_add_slot(struct ledger *ledger, tbk_account account);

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

/* Copying takes two steps, since the owner may be on the hot path. The first allocates, and
 * copies what the lock protects; the second copies the rest and can be repeated. */
bool tbk_ledger_clone(struct ledger *copy, const struct ledger *ledger);
void tbk_ledger_refresh(struct ledger *copy, const struct ledger *ledger);

#endif
