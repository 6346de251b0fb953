#include "record/ledger.h"

#include <stdlib.h>
#include <string.h>

/* A loop builds the same pending tree in each turn, so small ones near the root are kept. */
#define SPARE_TREE_NODES 4096U
#define SPARE_TREE_DEPTH 16U

/* Over all pending trees, which a branching recursion would fill at every depth. */
#define MAX_PENDING_NODES (5 * MAX_PATHS)

bool tbk_ledger_init(struct ledger *ledger)
{
    ledger->journal.open[0] = JOURNAL_SIZE;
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

static uint32_t add_to_path(struct ledger *ledger, uint32_t parent, uint32_t slot, uint64_t calls,
                            uint64_t ticks)
{
    uint32_t index = tbk_tree_child(&ledger->tree, parent, slot, node_limit(ledger));
    if (index == TREE_CUT) {
        ledger->cut = true;
    } else {
        ledger->tree.nodes[index].calls += calls;
        ledger->tree.nodes[index].ticks += ticks;
    }
    return index;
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
    struct journal *journal = &ledger->journal;
    struct pin *pin = &ledger->pins[frame->depth];
    journal->open[frame->depth] = JOURNAL_SIZE + frame->depth;
    *ledger_frame(ledger, frame->depth) = *frame;
    remember_inclusive(ledger, pin);
    if (ledger->pinned++ > 0)
        ledger->outer_nodes += ledger->tree.count;
    swap_trees(ledger, pin);
    bool has_tree = tbk_tree_prepare(&ledger->tree);
    journal->path[frame->depth] = has_tree ? TREE_ROOT : TREE_CUT;
}

static void post(struct ledger *ledger, struct frame *frame)
{
    uint32_t *path = ledger->journal.path;
    if (frame->state == FRAME_CLOSED) {
        tally_frame(&ledger->tallies[frame->slot], frame);
        path[frame->depth] =
            add_to_path(ledger, path[frame->depth - 1], frame->slot, 1, frame->end - frame->start);
    } else if (frame->state == FRAME_DISCARDED) {
        path[frame->depth] = path[frame->depth - 1];
    } else if (frame->state == FRAME_OPEN) {
        pin_frame(ledger, frame);
    }
    frame->state = FRAME_POSTED;
}

void tbk_ledger_post_all(struct ledger *ledger)
{
    struct journal *journal = &ledger->journal;
    for (uint64_t at = ledger_oldest_unposted(ledger); at < journal->started; at++)
        post(ledger, &journal->frames[at % JOURNAL_SIZE]);
    ledger->posted_until = journal->started;
}

void tbk_ledger_open(struct ledger *ledger, uint32_t slot, const void *site)
{
    post(ledger, &ledger->journal.frames[ledger->journal.started % JOURNAL_SIZE]);
    ledger_open(ledger, slot, ledger->journal.now, site);
}

/* Moves a pending tree's figures below a node of the current tree. Gives the nodes in use. */
static uint32_t graft(struct ledger *ledger, struct tree *pending, uint32_t onto)
{
    /* Once a node's ticks have moved, their place says where to: its children will ask. */
    struct node *nodes = pending->nodes;
    uint32_t used = 0;
    for (uint32_t index = 1; index <= pending->count; index++) {
        struct node *node = &nodes[index];
        if (node->calls == 0)
            continue;
        uint32_t parent = node_parent(node);
        uint32_t target = parent == TREE_ROOT ? onto : (uint32_t)nodes[parent].ticks;
        node->ticks = add_to_path(ledger, target, node_label(node), node->calls, node->ticks);
        used++;
    }
    for (uint32_t index = 1; index <= pending->count; index++)
        nodes[index].calls = nodes[index].ticks = 0;
    return used;
}

static void close_pinned(struct ledger *ledger, const struct frame *frame, uint32_t slot)
{
    struct pin *pin = &ledger->pins[frame->depth];
    tbk_ledger_post_all(ledger);
    swap_trees(ledger, pin);
    if (--ledger->pinned > 0)
        ledger->outer_nodes -= ledger->tree.count;

    uint32_t node = ledger->journal.path[frame->depth - 1];
    if (slot != NO_SLOT) {
        struct tally *tally = &ledger->tallies[slot];
        tally->inclusive = tbk_ledger_inclusive_before(ledger, frame->depth, slot);
        tally->covered_until = 0;
        tally_frame(tally, frame);
        node = add_to_path(ledger, node, slot, 1, frame->end - frame->start);
    }
    forget_inclusive(pin);

    struct tree *pending = &pin->other_tree;
    uint32_t used = graft(ledger, pending, node);
    if (pending->count > SPARE_TREE_NODES || frame->depth > SPARE_TREE_DEPTH)
        tbk_tree_release(pending);
    else if (used < pending->count / 8)
        tbk_tree_clear(pending);
}

void tbk_ledger_close(struct ledger *ledger, uint32_t slot)
{
    struct journal *journal = &ledger->journal;
    uint64_t depth = journal->depth;
    struct frame *frame = ledger_frame(ledger, depth);
    if (slot != NO_SLOT) {
        ledger_close_in_ring(ledger, frame, depth, slot, journal->now);
    } else {
        ledger_frame(ledger, depth - 1)->nested += frame->nested;
        frame->state = FRAME_DISCARDED;
        journal->depth--;
    }
    if (depth == ledger->pinned)
        close_pinned(ledger, frame, slot);
}

void tbk_ledger_clear(struct ledger *ledger)
{
    struct journal *journal = &ledger->journal;
    for (size_t index = 0; index < JOURNAL_SIZE; index++)
        if (journal->frames[index].state != FRAME_OPEN)
            journal->frames[index].state = FRAME_POSTED;
    for (size_t depth = 0; depth <= journal->depth; depth++) {
        ledger_frame(ledger, depth)->start = journal->now;
        ledger_frame(ledger, depth)->nested = 0;
    }
    for (size_t depth = 1; depth <= ledger->pinned; depth++) {
        tbk_tree_clear(&ledger->pins[depth].other_tree);
        ledger->pins[depth].slots_before = 0;
    }
    tbk_tree_clear(&ledger->tree);
    memset(ledger->tallies, 0, ledger->slots * sizeof *ledger->tallies);
    ledger->outer_nodes = 0;
    ledger->cut = ledger->incomplete = false;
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
    if (!reserve_slots(copy, ledger->slots + 1) || !tbk_tree_clone(&copy->tree, &ledger->tree))
        return false;
    memcpy(copy->accounts, ledger->accounts, ledger->slots * sizeof *ledger->accounts);
    for (size_t depth = 1; depth <= ledger->pinned; depth++)
        if (!clone_pin(&copy->pins[depth], &ledger->pins[depth]))
            return false;
    return true;
}

void tbk_ledger_refresh(struct ledger *copy, const struct ledger *ledger)
{
    shared_copy(&copy->journal, &ledger->journal, sizeof ledger->journal);
    shared_copy(copy->tallies, ledger->tallies, ledger->slots * sizeof *ledger->tallies);
    if (ledger->tree.nodes)
        shared_copy(copy->tree.nodes, ledger->tree.nodes,
                    (ledger->tree.count + 1) * sizeof *ledger->tree.nodes);
}
