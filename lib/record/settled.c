#include "record/settled.h"

#include <stdlib.h>

#include "record/accounts.h"
#include "record/stack.h"

static uint32_t find_slot(const struct ledger *ledger, tbk_account account)
{
    for (uint32_t slot = 1; slot < ledger->slots; slot++)
        if (ledger->accounts[slot] == account)
            return slot;
    return NO_SLOT;
}

uint32_t tbk_settled_slot(const struct settled *all, tbk_account account)
{
    return all->ledger ? find_slot(all->ledger, account) : NO_SLOT;
}

static uint32_t slot_of(struct ledger *ledger, tbk_account account)
{
    uint32_t slot = find_slot(ledger, account);
    return slot != NO_SLOT || account == TBK_NONE ? slot : tbk_ledger_add_slot(ledger, account);
}

/* Gives each open frame's slot, outermost first; NO_SLOT for one that was discarded. */
static bool close_open_frames(struct ledger *ledger, const tbk_account *names, uint32_t *slots)
{
    ledger->details.phase = NO_PHASE;
    for (uint64_t depth = ledger->journal.depth; depth > 0; depth--) {
        tbk_account name = names ? SHARED_GET(names[depth - 1]) : 0;
        uint32_t slot = frame_slot(ledger_frame(ledger, depth));
        if (name != 0 || slot == NO_SLOT)
            slot = slot_of(ledger, name != 0 ? name : tbk_accounts_internal(OPEN_ACCOUNT));
        if (slot == NO_SLOT && name != TBK_NONE)
            return false;
        slots[depth - 1] = slot;
        tbk_ledger_close(ledger, slot);
    }
    return true;
}

static bool settle(struct ledger *ledger, bool mark_open, const tbk_account *names)
{
    uint32_t slots[TBK_MAX_DEPTH];
    size_t depth = ledger->journal.depth;
    if (!close_open_frames(ledger, names, slots))
        return false;
    tbk_ledger_post_all(ledger);
    for (uint32_t slot = 0; slot < ledger->slots; slot++)
        ledger->tallies[slot].open_frames = 0;
    for (uint32_t node = 1; node <= ledger->tree.count; node++)
        ledger->tree.nodes[node].open_frames = 0;

    uint32_t node = TREE_ROOT;
    for (size_t i = 0; i < depth; i++) {
        if (slots[i] == NO_SLOT)
            continue;
        ledger->tallies[slots[i]].calls--;
        ledger->tallies[slots[i]].open_frames += mark_open;
        node = tbk_tree_child(&ledger->tree, node, slots[i], 0);
        if (node != TREE_CUT) {
            ledger->tree.nodes[node].calls--;
            ledger->tree.nodes[node].open_frames += mark_open;
        }
    }
    return true;
}

/* Finds or adds. */
static uint32_t slot_for(struct settled *all, tbk_account account)
{
    struct ledger *ledger = all->ledger;
    for (uint32_t slot = all->slots.count + 1; slot < ledger->slots; slot++)
        if (tbk_tree_child(&all->slots, TREE_ROOT, (uint32_t)ledger->accounts[slot],
                           ACCOUNT_LIMIT) == TREE_CUT)
            return NO_SLOT;
    uint32_t slot = tbk_tree_child(&all->slots, TREE_ROOT, (uint32_t)account, 0);
    return slot != TREE_CUT ? slot : tbk_ledger_add_slot(ledger, account);
}

static bool add_accounts(struct settled *all, const struct ledger *other, uint32_t *slots)
{
    slots[NO_SLOT] = NO_SLOT;
    for (uint32_t slot = 1; slot < other->slots; slot++) {
        const struct account_details *details = details_at(&other->details, slot);
        slots[slot] = slot_for(all, other->accounts[slot]);
        if (slots[slot] == NO_SLOT ||
            (details && !tbk_details_add_account(&all->ledger->details, slots[slot], details)))
            return false;
        struct tally *tally = &all->ledger->tallies[slots[slot]];
        tally->calls += other->tallies[slot].calls;
        tally->self += other->tallies[slot].self;
        tally->inclusive += other->tallies[slot].inclusive;
        tally->open_frames += other->tallies[slot].open_frames;
    }
    return true;
}

static void add_paths(struct ledger *ledger, const struct tree *other, const uint32_t *slots,
                      uint32_t *targets)
{
    targets[TREE_ROOT] = TREE_ROOT;
    for (uint32_t index = 1; index <= other->count; index++) {
        const struct node *from = &other->nodes[index];
        targets[index] = tbk_tree_child(&ledger->tree, targets[from->parent],
                                        slots[tag_label(from->tag)], MAX_PATHS);
        if (targets[index] == TREE_CUT) {
            ledger->cut = true;
            continue;
        }
        struct node *node = &ledger->tree.nodes[targets[index]];
        node->calls += from->calls;
        node->ticks += from->ticks;
        node->open_frames += from->open_frames;
    }
}

static bool add_ledger(struct settled *all, const struct ledger *other)
{
    struct ledger *ledger = all->ledger;
    uint32_t *slots = malloc((other->slots + other->tree.count + 1) * sizeof *slots);
    bool added = slots && add_accounts(all, other, slots) &&
                 tbk_details_add_run(&ledger->details, &other->details);
    if (added)
        add_paths(ledger, &other->tree, slots, slots + other->slots);
    const struct charge *charge;
    for (uint64_t at = 0; added && (charge = charges_at(&other->charges, at)); at++)
        added = tbk_charges_add(&ledger->charges, slots[charge->owner], charge);
    free(slots);
    ledger->journal.now += other->journal.now - ledger_frame(other, 0)->start;
    ledger_frame(ledger, 0)->nested += ledger_frame(other, 0)->nested;
    ledger->cut |= other->cut;
    ledger->incomplete |= other->incomplete;
    return added;
}

bool tbk_settled_take(struct settled *all, struct ledger *copy, bool mark_open,
                      const tbk_account *names)
{
    bool settled = settle(copy, mark_open, names);
    if (settled && !all->ledger) {
        all->ledger = copy;
        return true;
    }
    settled = settled && add_ledger(all, copy);
    tbk_stack_destroy_copy(copy);
    return settled;
}

bool tbk_settled_add(struct settled *all, const struct settled *other)
{
    all->lacks_some |= other->lacks_some;
    return !all->ledger || add_ledger(all, other->ledger);
}

bool tbk_settled_name(struct settled *all)
{
    if (!all->ledger)
        return true;
    all->names = malloc(all->ledger->slots * sizeof *all->names);
    if (all->names)
        tbk_accounts_names(all->ledger->accounts, all->ledger->slots, all->names);
    return all->names != NULL;
}

void tbk_settled_release(struct settled *all)
{
    tbk_stack_destroy_copy(all->ledger);
    tbk_tree_release(&all->slots);
    free((void *)all->names);
}
