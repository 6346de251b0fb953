#include "record/ledger.h"

#include <stdlib.h>
#include <string.h>

/* A loop builds the same pending tree in each turn, so small ones near the root are kept. */
#define SPARE_TREE_NODES 4096U
#define SPARE_TREE_DEPTH 16U

/* Over all pending trees, which a branching recursion would fill at every depth. */
#define MAX_PENDING_NODES (4 * MAX_PATHS)

bool tbk_ledger_init(struct ledger *ledger)
{
    ledger->journal.open[0] = JOURNAL_BYTES;
    tbk_ledger_add_slot(ledger, TBK_NONE);
    return ledger->slots == 1 && tbk_tree_prepare(&ledger->tree);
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
    tbk_details_release(&ledger->details);
    free(ledger->tallies);
    free(ledger->accounts);
}

static bool reserve_slots(struct ledger *ledger, uint32_t capacity)
{
    struct tally *tallies = realloc(ledger->tallies, capacity * sizeof *tallies);
    if (!tallies)
        return false;
    ledger->tallies = tallies;
    tbk_account *accounts = realloc(ledger->accounts, capacity * sizeof *accounts);
    if (!accounts)
        return false;
    ledger->accounts = accounts;
    ledger->slot_capacity = capacity;
    return true;
}

uint32_t tbk_ledger_add_slot(struct ledger *ledger, tbk_account account)
{
    if (ledger->slots == ledger->slot_capacity && !reserve_slots(ledger, 2 * ledger->slots + 16)) {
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
    uint32_t depth = tag_depth(frame->tag);
    struct pin *pin = &ledger->pins[depth];
    ledger->journal.open[depth] = (JOURNAL_SIZE + depth) * (uint32_t)sizeof *frame;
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
    uint32_t tag = frame->tag;
    if (LIKELY(frame_is_closed(frame))) {
        struct node *node = ledger->tree.nodes ? tree_visit_as_before(&ledger->tree, tag) : NULL;
        if (UNLIKELY(!node)) {
            node = tbk_tree_visit(&ledger->tree, tag, node_limit(ledger));
            ledger->cut |= !node;
        }
        ledger_post(ledger, frame, tag, node);
    } else if (frame_is_open(frame)) {
        pin_frame(ledger, frame);
    }
    frame->tag = TAG_POSTED;
}

void tbk_ledger_post_all(struct ledger *ledger)
{
    uint64_t started = ledger->journal.started;
    for (uint64_t at = ledger_oldest_unposted(ledger); at != started; at += sizeof(struct frame))
        post(ledger, ledger_place(ledger, at));
    ledger->posted_until = started;
}

void tbk_ledger_open(struct ledger *ledger, uint32_t slot, const void *site)
{
    struct journal *journal = &ledger->journal;
    post(ledger, ledger_place(ledger, journal->started));
    ledger_open(ledger, journal->started, ++journal->depth, slot, journal->now, site);
    if (ledger->details.is_on)
        ledger->incomplete |= !tbk_details_open(&ledger->details, journal->depth);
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
        ledger_post(ledger, frame, frame->tag, onto == TREE_CUT ? NULL : &ledger->tree.nodes[onto]);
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
    for (uint64_t at = ledger->journal.started - sizeof *discarded;
         ledger_place(ledger, at) != discarded; at -= sizeof *discarded)
        if (frame_is_closed(ledger_place(ledger, at)))
            ledger_place(ledger, at)->tag -= tag_of(NO_SLOT, 1);
    discarded->tag = TAG_POSTED;
}

static void settle_charges(struct ledger *ledger, uint64_t depth, uint32_t slot)
{
    if (slot != NO_SLOT)
        ledger->incomplete |= !tbk_charges_book(&ledger->charges, depth, slot);
    if (tbk_charges_pass_up(&ledger->charges, depth))
        ledger_frame(ledger, depth - 1)->tag |= TAG_CHARGED;
}

void tbk_ledger_close(struct ledger *ledger, uint32_t slot)
{
    uint64_t depth = ledger->journal.depth--;
    struct frame *frame = ledger_frame(ledger, depth);
    uint64_t ticks = ledger->journal.now - frame->start;
    if (depth <= ledger->moved)
        ticks += ledger->ticks_before_move[ledger->moved--];
    ledger->last_closed.slot = slot;
    ledger->last_closed.ticks = ticks;
    if (ledger->details.is_on)
        ledger->incomplete |= !tbk_details_close(&ledger->details, depth, slot, ticks);
    if (frame->tag & TAG_CHARGED)
        settle_charges(ledger, depth, slot);
    if (slot != NO_SLOT)
        ledger_close(ledger, frame, depth, slot, ledger->journal.now);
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
            journal->frames[index].tag = TAG_POSTED;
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
    ledger->cut = ledger->incomplete = false;
}

void tbk_ledger_clear(struct ledger *ledger)
{
    clear_times(ledger);
    ledger->moved = 0;
    tbk_details_clear(&ledger->details, false);
}

void tbk_ledger_move_on(struct ledger *ledger)
{
    bool carried = true;
    for (uint64_t depth = 1; depth <= ledger->journal.depth; depth++) {
        uint64_t *before = &ledger->ticks_before_move[depth];
        *before = (depth <= ledger->moved ? *before : 0) + ledger->journal.now -
                  ledger_frame(ledger, depth)->start;
        carried &= !ledger->details.is_on || tbk_details_carry(&ledger->details, depth);
    }
    ledger->moved = (uint32_t)ledger->journal.depth;
    clear_times(ledger);
    tbk_details_clear(&ledger->details, true);
    ledger->incomplete = !carried;
}

static bool clone_pin(struct pin *copy, const struct pin *pin)
{
    if (pin->inclusive_before) {
        size_t bytes = pin->slots_before * sizeof *pin->inclusive_before;
        copy->inclusive_before = malloc(bytes + 1);
        if (!copy->inclusive_before)
            return false;
        memcpy(copy->inclusive_before, pin->inclusive_before, bytes);
        copy->slots_before = pin->slots_before;
    }
    return tbk_tree_clone(&copy->other_tree, &pin->other_tree);
}

bool tbk_ledger_clone(struct ledger *copy, const struct ledger *ledger)
{
    copy->slots = ledger->slots;
    copy->pinned = ledger->pinned;
    copy->outer_nodes = ledger->outer_nodes;
    copy->posted_until = ledger->posted_until;
    copy->cut = ledger->cut;
    copy->incomplete = ledger->incomplete;
    if (!reserve_slots(copy, ledger->slots + 1) || !tbk_tree_clone(&copy->tree, &ledger->tree) ||
        !tbk_charges_clone(&copy->charges, &ledger->charges) ||
        !tbk_details_clone(&copy->details, &ledger->details))
        return false;
    memcpy(copy->accounts, ledger->accounts, ledger->slots * sizeof *ledger->accounts);
    for (size_t depth = 1; depth <= ledger->pinned; depth++)
        if (!clone_pin(&copy->pins[depth], &ledger->pins[depth]))
            return false;
    return true;
}

void tbk_ledger_refresh(struct ledger *copy, const struct ledger *ledger)
{
    copy->call = __atomic_load_n(&ledger->call, __ATOMIC_ACQUIRE);
    copy->call_began = SHARED_GET(ledger->call_began);
    shared_copy(&copy->journal, &ledger->journal, sizeof ledger->journal);
    shared_copy(copy->tallies, ledger->tallies, ledger->slots * sizeof *ledger->tallies);
    tbk_tree_refresh(&copy->tree, &ledger->tree);
    tbk_charges_refresh(&copy->charges, &ledger->charges);
}
