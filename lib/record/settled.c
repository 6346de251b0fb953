#include "record/settled.h"

#include <stdlib.h>

#include "record/accounts.h"

static uint32_t slot_of(struct ledger *ledger, tbk_account account)
{
    for (uint32_t slot = 0; slot < ledger->slots; slot++)
        if (ledger->accounts[slot] == account)
            return slot;
    return tbk_ledger_add_slot(ledger, account);
}

/* Gives each open frame's slot, outermost first. */
static bool close_open_frames(struct ledger *ledger, uint32_t *slots)
{
    uint32_t unnamed = NO_SLOT;
    for (uint64_t depth = ledger->journal.depth; depth > 0; depth--) {
        uint32_t slot = frame_slot(ledger_frame(ledger, depth));
        if (slot == NO_SLOT && unnamed == NO_SLOT)
            unnamed = slot_of(ledger, tbk_accounts_internal(OPEN_ACCOUNT));
        slots[depth - 1] = slot == NO_SLOT ? unnamed : slot;
        if (slots[depth - 1] == NO_SLOT)
            return false;
        tbk_ledger_close(ledger, slots[depth - 1]);
    }
    return true;
}

bool tbk_settle(struct settled *settled, struct ledger *ledger)
{
    *settled = (struct settled){.ledger = ledger};
    uint32_t slots[TBK_MAX_DEPTH];
    size_t depth = ledger->journal.depth;
    if (!close_open_frames(ledger, slots))
        return false;
    tbk_ledger_post_all(ledger);

    settled->names = malloc(ledger->slots * sizeof *settled->names);
    settled->open = calloc(ledger->slots, sizeof *settled->open);
    if (!settled->names || !settled->open)
        return false;
    tbk_accounts_names(ledger->accounts, ledger->slots, settled->names);

    uint32_t node = TREE_ROOT;
    for (size_t i = 0; i < depth; i++) {
        settled->open[slots[i]]++;
        ledger->tallies[slots[i]].calls--;
        node = tbk_tree_child(&ledger->tree, node, slots[i], 0);
        if (node != TREE_CUT) {
            ledger->tree.nodes[node].calls--;
            settled->open_nodes[settled->open_depth++] = node;
        }
    }
    return true;
}

void tbk_settled_release(struct settled *settled)
{
    free((void *)settled->names);
    free(settled->open);
}
