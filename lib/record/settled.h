/* The sum of one or more ledgers, with nothing pending: all frames are closed and posted. Frames
 * that were open count with their time, and not as calls. */
#ifndef TBK_RECORD_SETTLED_H
#define TBK_RECORD_SETTLED_H

#include "record/ledger.h"

#define OPEN_ACCOUNT "(open)"

/* All zeros is empty. */
struct settled {
    struct ledger *ledger; /* NULL while it is empty */
    struct tree slots;  /* by account, once a second ledger needs it; a node's index is its slot */
    const char **names; /* by slot, once named */
    bool lacks_some;
};

/* These give false without memory. */

/* Settles a stack's copy, and keeps or destroys it. Open frames are marked only if asked. `names`,
 * unless NULL, has what they were stopped as since, or 0, by depth less one. */
bool tbk_settled_take(struct settled *all, struct ledger *copy, bool mark_open,
                      const tbk_account *names);

/* Adds one that is not empty. */
bool tbk_settled_add(struct settled *all, const struct settled *other);

bool tbk_settled_name(struct settled *all);
void tbk_settled_release(struct settled *all);

/* The account's slot, or NO_SLOT. */
uint32_t tbk_settled_slot(const struct settled *all, tbk_account account);

static inline bool settled_uses(const struct settled *settled, uint32_t slot)
{
    const struct tally *tally = &settled->ledger->tallies[slot];
    return tally->calls > 0 || tally->open_frames > 0 || tally->inclusive > 0;
}

#endif
