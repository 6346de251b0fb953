/* The timing thread's steps: an attachment that watches its frames close, and its MPI calls end. */
#ifndef TBK_STEPS_TRACKER_H
#define TBK_STEPS_TRACKER_H

#include "core/books/stack.h"
#include "record/numbers.h"
#include "record/steps/loops.h"
#include "record/steps/search.h"

enum { MOST_PENDING_ENDS = 8 };

struct tracker {
    struct attachment attachment;
    const struct ledger *ledger;  /* NULL in a copy, in which no step ends */
    uint64_t next_cut, early_cut; /* of a slice of time; see tbk_tracker_catch_up */
    uint32_t open_at_last_end; /* the depth of the frames that have been open since a step ended */
    bool is_searching;         /* for the program's loop */
    const char *wanted;        /* the account that ends steps, or NULL */
    struct search *search;     /* among the calling contexts of MPI, or NULL */
    struct loops loops;
    uint32_t pending_count;
    struct step_end pending[MOST_PENDING_ENDS]; /* from frames that have just closed */
    struct columns columns;
};

/* NULL if the ledger has none. */
ALWAYS_INLINE struct tracker *tracker_of(const struct ledger *ledger)
{
    return ledger_attachment(ledger, FEATURE_steps);
}

/* The rest are for a stack that has been entered. */

/* NULL without memory. */
struct tracker *tbk_tracker_attach(struct ledger *ledger, const char *wanted, bool searches);

/* Ends the step of tbk_step. */
void tbk_tracker_step(struct tracker *tracker, struct ledger *ledger);

/* Ends the steps that are due, as the owner leaves. It also books noted ends and cuts a slice
 * before it must. Those jobs then mostly follow a probe, which all ranks take together. */
void tbk_tracker_catch_up(struct tracker *tracker, struct ledger *ledger);

/* Books the ends that were only noted, and ends the last slice of time, in a copy. */
void tbk_tracker_finish(struct tracker *tracker, const struct ledger *ledger);

#endif
