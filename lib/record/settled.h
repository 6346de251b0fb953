/* A ledger with nothing pending: all frames closed and posted, and every slot named. */
#ifndef TBK_RECORD_SETTLED_H
#define TBK_RECORD_SETTLED_H

#include "record/ledger.h"

#define OPEN_ACCOUNT "(open)"

struct settled {
    struct ledger *ledger;
    const char **names; /* by slot */
    uint32_t *open;     /* by slot: frames that were open. Their time counts, their calls do not */
    uint32_t open_depth;
    uint32_t open_nodes[TBK_MAX_DEPTH]; /* their nodes, in rising order, as far as there is room */
};

/* Settles a ledger that nobody will record on again. Release it even if this fails. */
bool tbk_settle(struct settled *settled, struct ledger *ledger);
void tbk_settled_release(struct settled *settled);

static inline bool settled_uses(const struct settled *settled, uint32_t slot)
{
    return settled->ledger->tallies[slot].calls > 0 || settled->open[slot] > 0;
}

#endif
