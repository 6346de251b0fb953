#include "core/ledger/copy.h"

#include <stdlib.h>
#include <string.h>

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

static bool clone_attachments(struct ledger *copy, const struct ledger *ledger)
{
    for (uint32_t feature = 0; feature < MAX_FEATURES; feature++) {
        const struct attachment *own = ledger_attachment(ledger, feature);
        if (!own || !(own->type->clone || own->type->refresh))
            continue;
        struct attachment *clone = tbk_ledger_provide(copy, feature, own->type);
        if (!clone || (own->type->clone && !own->type->clone(clone, own)))
            return false;
    }
    return true;
}

static bool fill_clone(struct ledger *copy, const struct ledger *ledger)
{
    copy->slots = ledger->slots;
    copy->pinned = ledger->pinned;
    copy->outer_nodes = ledger->outer_nodes;
    copy->earlier_turns = ledger->earlier_turns;
    copy->dense_frames = ledger->dense_frames;
    copy->posted_until = ledger->posted_until;
    copy->resident = ledger->resident;
    copy->cut = ledger->cut;
    copy->incomplete = ledger->incomplete;
    if (!tbk_ledger_reserve(copy, ledger->slots) || !tbk_tree_clone(&copy->tree, &ledger->tree) ||
        !tbk_charges_clone(&copy->charges, &ledger->charges) || !clone_attachments(copy, ledger))
        return false;
    memcpy(copy->accounts, ledger->accounts, ledger->slots * sizeof *ledger->accounts);
    for (size_t depth = 1; depth <= ledger->pinned; depth++)
        if (!clone_pin(&copy->pins[depth], &ledger->pins[depth]))
            return false;
    return true;
}

struct ledger *tbk_ledger_clone(const struct ledger *ledger)
{
    struct ledger *copy = calloc(1, sizeof *copy);
    if (copy && fill_clone(copy, ledger))
        return copy;
    tbk_ledger_destroy_copy(copy);
    return NULL;
}

void tbk_ledger_refresh(struct ledger *copy, const struct ledger *ledger)
{
    shared_copy(&copy->journal, &ledger->journal, sizeof ledger->journal);
    shared_copy(copy->tallies, ledger->tallies, ledger->slots * sizeof *ledger->tallies);
    tbk_tree_refresh(&copy->tree, &ledger->tree);
    copy->settle = SHARED_GET(ledger->settle);
    tbk_charges_refresh(&copy->charges, &ledger->charges);
    for (uint32_t feature = 0; feature < MAX_FEATURES; feature++) {
        struct attachment *own = copy->attachments[feature];
        if (own && own->type->refresh)
            own->type->refresh(own, ledger_attachment(ledger, feature));
    }
}

void tbk_ledger_destroy_copy(struct ledger *copy)
{
    if (copy)
        tbk_ledger_release(copy);
    free(copy);
}
