#include "core/ledger/ledger.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/growth.h"

/* A loop builds the same pending tree in each turn, so small ones near the root are kept. */
#define SPARE_TREE_NODES 4096U
#define SPARE_TREE_DEPTH 16U

/* Over all pending trees, which a branching recursion would fill at every depth. */
#define MAX_PENDING_NODES (4 * MAX_PATHS)

/* Frames are sparse if they start this many ticks apart on average: some 6 microseconds. Less work
 * than that leaves the tree in the caches. */
enum { SPARSE_TICKS = 16384, BATCH_FRAMES = JOURNAL_SIZE / 4 };

/* Runs the statement for each attachment, as `own`, that has this function. */
// NOLINTBEGIN(bugprone-macro-parentheses): it takes a statement
#define EACH_ATTACHMENT(ledger, function, statement)                 \
    for (uint32_t feature = 0; feature < MAX_FEATURES; feature++) {  \
        struct attachment *own = ledger_attachment(ledger, feature); \
        if (own && own->type->function)                              \
            statement;                                               \
    }
// NOLINTEND(bugprone-macro-parentheses)

static uint16_t pinned_place(uint32_t depth)
{
    return (uint16_t)((JOURNAL_SIZE + 1 + depth) * sizeof(struct frame));
}

bool tbk_ledger_init(struct ledger *ledger)
{
    ledger->journal.open[0] = pinned_place(0);
    ledger->journal.frames[JOURNAL_SIZE].state.tag = TAG_END_OF_RING;
    ledger->is_sparse = true;
    tbk_ledger_add_slot(ledger, TBK_NONE);
    return ledger->slots == 1 && tbk_tree_prepare(&ledger->tree);
}

static void release_attachment(struct attachment *own)
{
    const struct attachment_type *type = own->type;
    if (type->release)
        type->release(own);
    if (type->size > 0)
        free(own);
}

void tbk_ledger_release(struct ledger *ledger)
{
    for (size_t depth = 1; depth <= TBK_MAX_DEPTH; depth++) {
        if (depth > SPARE_TREE_DEPTH && depth > ledger->pinned)
            break;
        tbk_tree_release(&ledger->pins[depth].other_tree);
        free(ledger->pins[depth].inclusive_before);
    }
    tbk_tree_release(&ledger->tree);
    tbk_charges_release(&ledger->charges);
    for (uint32_t feature = 0; feature < MAX_FEATURES; feature++)
        if (ledger_attachment(ledger, feature))
            release_attachment(ledger_attachment(ledger, feature));
    free(ledger->tallies);
    free(ledger->accounts);
}

void tbk_ledger_attach(struct ledger *ledger, uint32_t feature, struct attachment *attachment)
{
    __atomic_store_n(&ledger->attachments[feature], attachment, __ATOMIC_RELEASE);
    struct attachment **end = ledger->watchers;
    while (*end)
        end++;
    if (attachment->type->closes)
        *end = attachment;
    ledger->watches_starts |= attachment->type->opens != NULL;
    call_listener **listener = ledger->call_listeners;
    while (*listener)
        listener++;
    SHARED_SET(*listener, attachment->type->call_ends);
}

void *tbk_ledger_provide(struct ledger *ledger, uint32_t feature,
                         const struct attachment_type *type)
{
    struct attachment *own = ledger_attachment(ledger, feature);
    if (!own && (own = calloc(1, type->size))) {
        own->type = type;
        tbk_ledger_attach(ledger, feature, own);
    }
    ledger->incomplete |= !own;
    return own;
}

struct charge *tbk_ledger_charge(struct ledger *ledger, struct charge_key key)
{
    struct charge *charge = tbk_charges_waiting(&ledger->charges, ledger->journal.depth, key);
    if (charge)
        ledger_frame(ledger, ledger->journal.depth)->state.opened_as |= HAS_CHARGES;
    ledger->incomplete |= !charge;
    return charge;
}

bool tbk_ledger_reserve(struct ledger *ledger, uint32_t slots)
{
    return HOLDS(ledger->tallies, ledger->tally_capacity, slots - 1) &&
           HOLDS(ledger->accounts, ledger->account_capacity, slots - 1);
}

uint32_t tbk_ledger_add_slot(struct ledger *ledger, tbk_account account)
{
    if (!tbk_ledger_reserve(ledger, ledger->slots + 1)) {
        ledger->incomplete = true;
        return NO_SLOT;
    }
    ledger->tallies[ledger->slots] = (struct tally){0};
    ledger->accounts[ledger->slots] = account;
    return ledger->slots++;
}

static uint32_t node_limit(const struct ledger *ledger)
{
    if (ledger->pinned == 0)
        return MAX_PATHS;
    uint32_t own = MAX_PATHS + SPARE_TREE_NODES;
    uint32_t left =
        ledger->outer_nodes < MAX_PENDING_NODES ? MAX_PENDING_NODES - ledger->outer_nodes : 0;
    return left < own ? left : own;
}

static void swap_trees(struct ledger *ledger, struct pin *pin)
{
    struct tree current = ledger->tree;
    ledger->tree = pin->other_tree;
    pin->other_tree = current;
}

static void remember_inclusive(struct ledger *ledger, struct pin *pin)
{
    pin->inclusive_before = malloc(ledger->slots * sizeof *pin->inclusive_before);
    pin->slots_before = pin->inclusive_before ? ledger->slots : 0;
    ledger->incomplete |= !pin->inclusive_before;
    for (uint32_t slot = 0; slot < pin->slots_before; slot++)
        pin->inclusive_before[slot] = ledger->tallies[slot].inclusive;
}

static void forget_inclusive(struct pin *pin)
{
    free(pin->inclusive_before);
    pin->inclusive_before = NULL;
    pin->slots_before = 0;
}

uint64_t tbk_ledger_inclusive_before(const struct ledger *ledger, uint64_t depth, uint32_t slot)
{
    const struct pin *pin = &ledger->pins[depth];
    if (pin->inclusive_before)
        return slot < pin->slots_before ? pin->inclusive_before[slot] : 0;
    return ledger->tallies[slot].inclusive; /* right but for recursion, and marked incomplete */
}

static void pin_frame(struct ledger *ledger, const struct frame *frame)
{
    uint32_t depth = tag_depth(frame->state.tag);
    struct pin *pin = &ledger->pins[depth];
    ledger->journal.open[depth] = pinned_place(depth);
    *ledger_frame(ledger, depth) = *frame;
    remember_inclusive(ledger, pin);
    if (ledger->pinned++ > 0)
        ledger->outer_nodes += ledger->tree.count;
    swap_trees(ledger, pin);
    ledger->tree.root_depth = depth;
    tbk_tree_prepare(&ledger->tree);
}

ALWAYS_INLINE void post(struct ledger *ledger, struct frame *frame)
{
    uint32_t tag = frame->state.tag;
    if (LIKELY(frame_is_closed(frame))) {
        struct node *node = ledger->tree.nodes ? tree_guess(&ledger->tree) : NULL;
        if (LIKELY(node && node->tag == tag)) {
            ledger->tree.visited = node;
        } else {
            node = tbk_tree_visit(&ledger->tree, tag, node_limit(ledger));
            ledger->cut |= !node;
        }
        ledger_post(ledger, frame, tag, node);
    } else if (frame_is_open(frame)) {
        pin_frame(ledger, frame);
    }
    frame->state.tag = TAG_POSTED;
}

void tbk_ledger_post_all(struct ledger *ledger)
{
    uint64_t started = ledger_started(ledger);
    for (uint64_t at = ledger_oldest_unposted(ledger); at != started; at += sizeof(struct frame))
        post(ledger, ledger_place(ledger, at));
    ledger->posted_until = started;
}

static void begin_turn(struct ledger *ledger)
{
    uint64_t now = ledger->journal.now;
    ledger->is_sparse = now - ledger->turn_began > (uint64_t)JOURNAL_SIZE * SPARSE_TICKS;
    ledger->dense_frames += ledger->is_sparse ? 0 : JOURNAL_SIZE;
    ledger->turn_began = now;
    ledger->earlier_turns += JOURNAL_BYTES;
    ledger->journal.cursor = 0;
}

/* A batch ends before an open frame, which may still close before its own turn. */
static void make_room(struct ledger *ledger)
{
    struct journal *journal = &ledger->journal;
    if (journal->cursor == JOURNAL_BYTES)
        begin_turn(ledger);
    struct frame *frame = journal_at(journal, journal->cursor);
    int batch = ledger->is_sparse && frame->state.tag != TAG_POSTED ? BATCH_FRAMES : 1;
    do
        post(ledger, frame++);
    while (--batch > 0 && frame->state.tag != TAG_END_OF_RING && !frame_is_open(frame));
}

void tbk_ledger_open(struct ledger *ledger, uint32_t slot, const void *site)
{
    struct journal *journal = &ledger->journal;
    make_room(ledger);
    journal_open(journal, tag_of(slot, 0), journal->now, site);
    for (struct attachment **own = ledger->watchers; *own; own++)
        ledger->incomplete |= (*own)->type->opens && !(*own)->type->opens(*own, journal->depth);
}

static void close_pinned(struct ledger *ledger, const struct frame *frame, uint32_t slot)
{
    uint32_t depth = ledger->pinned;
    struct pin *pin = &ledger->pins[depth];
    tbk_ledger_post_all(ledger);
    swap_trees(ledger, pin);
    if (--ledger->pinned > 0)
        ledger->outer_nodes -= ledger->tree.count;

    uint32_t onto = TREE_ROOT;
    if (slot != NO_SLOT) {
        ledger->tallies[slot].inclusive = tbk_ledger_inclusive_before(ledger, depth, slot);
        ledger->tallies[slot].covered_until = 0;
        onto = tbk_tree_child(&ledger->tree, TREE_ROOT, slot, node_limit(ledger));
        ledger->cut |= onto == TREE_CUT;
        ledger_post(ledger, frame, frame->state.tag,
                    onto == TREE_CUT ? NULL : &ledger->tree.nodes[onto]);
    }
    forget_inclusive(pin);

    struct tree *pending = &pin->other_tree;
    uint32_t used = tbk_tree_graft(&ledger->tree, onto, pending, node_limit(ledger), &ledger->cut);
    if (pending->count > SPARE_TREE_NODES || depth > SPARE_TREE_DEPTH)
        tbk_tree_release(pending);
    else if (used < pending->count / 8)
        tbk_tree_clear(pending);
}

/* The frames that were started after one in the ring are its descendants, and move up. */
static void lift_descendants(struct ledger *ledger, struct frame *discarded)
{
    for (uint64_t at = ledger_started(ledger) - sizeof *discarded;
         ledger_place(ledger, at) != discarded; at -= sizeof *discarded)
        if (frame_is_closed(ledger_place(ledger, at)))
            ledger_place(ledger, at)->state.tag -= tag_of(NO_SLOT, 1);
    discarded->state.tag = TAG_POSTED;
}

static void book_charges(struct ledger *ledger, uint32_t depth, uint32_t slot)
{
    if (slot != NO_SLOT)
        ledger->incomplete |= !tbk_charges_book(&ledger->charges, depth, slot);
    if (tbk_charges_pass_up(&ledger->charges, depth))
        ledger_frame(ledger, depth - 1)->state.opened_as |= HAS_CHARGES;
}

void tbk_ledger_close(struct ledger *ledger, uint32_t slot)
{
    uint32_t depth = ledger->journal.depth--;
    struct frame *frame = ledger_frame(ledger, depth);
    struct closed_frame closed = {depth, slot, ledger->journal.now - frame->start};
    if (depth <= ledger->moved) {
        closed.ticks += ledger->ticks_before_move[ledger->moved--];
        EACH_ATTACHMENT(ledger, closes_moved, own->type->closes_moved(own, ledger, closed))
    }
    ledger->last_closed = closed;
    for (struct attachment **own = ledger->watchers; *own; own++)
        ledger->incomplete |= !(*own)->type->closes(*own, ledger, closed);
    if (frame->state.opened_as & HAS_CHARGES)
        book_charges(ledger, depth, slot);
    if (slot != NO_SLOT)
        journal_close(&ledger->journal, frame, depth, tag_of(slot, 0), ledger->journal.now);
    else
        ledger_frame(ledger, depth - 1)->nested += frame->nested;
    if (depth == ledger->pinned)
        close_pinned(ledger, frame, slot);
    else if (slot == NO_SLOT)
        lift_descendants(ledger, frame);
}

static void clear_times(struct ledger *ledger)
{
    struct journal *journal = &ledger->journal;
    for (size_t index = 0; index < JOURNAL_SIZE; index++)
        if (frame_is_closed(&journal->frames[index]))
            journal->frames[index].state.tag = TAG_POSTED;
    for (size_t depth = 0; depth <= journal->depth; depth++) {
        ledger_frame(ledger, depth)->start = journal->now;
        ledger_frame(ledger, depth)->nested = 0;
    }
    for (size_t depth = 1; depth <= ledger->pinned; depth++) {
        tbk_tree_clear(&ledger->pins[depth].other_tree);
        ledger->pins[depth].slots_before = 0;
    }
    tbk_tree_clear(&ledger->tree);
    tbk_charges_clear(&ledger->charges);
    memset(ledger->tallies, 0, ledger->slots * sizeof *ledger->tallies);
    ledger->outer_nodes = 0;
    ledger->dense_frames = 0;
    ledger->cut = ledger->incomplete = false;
}

void tbk_ledger_clear(struct ledger *ledger)
{
    clear_times(ledger);
    ledger->moved = 0;
    EACH_ATTACHMENT(ledger, clear, own->type->clear(own, false))
}

void tbk_ledger_move_on(struct ledger *ledger)
{
    bool carried = true;
    for (uint32_t depth = 1; depth <= ledger->journal.depth; depth++) {
        uint64_t *before = &ledger->ticks_before_move[depth];
        *before = (depth <= ledger->moved ? *before : 0) + ledger->journal.now -
                  ledger_frame(ledger, depth)->start;
        EACH_ATTACHMENT(ledger, carry, carried &= own->type->carry(own, depth))
    }
    ledger->moved = ledger->journal.depth;
    clear_times(ledger);
    EACH_ATTACHMENT(ledger, clear, own->type->clear(own, true))
    ledger->incomplete = !carried;
}
