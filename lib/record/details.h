/* What a ledger keeps beyond time, once phases or meters are on. Frames then always take the
 * careful path, so all of this is under the stack's lock. */
#ifndef TBK_RECORD_DETAILS_H
#define TBK_RECORD_DETAILS_H

#include <stdbool.h>
#include <timebook/meters.h>

#include "profile/detail_sheets.h"
#include "profile/moments.h"

#define NO_PHASE (-1)
#define NO_METER UINT32_MAX

/* Counts wrap, so that a meter may fall. */
typedef uint64_t meter_counts[TBK_MAX_METERS];

struct frame_details {
    uint64_t serial;         /* rises with each start */
    uint32_t meters;         /* that were on at its start */
    uint64_t earlier_memory; /* from before it moved to another thread; part of its one call */
    meter_counts start, nested;
};

/* An account's inclusive counts as they stood when some open frames started, from this depth in. If
 * one of those turns out to be of the account, what was added since lies inside it. */
struct mark {
    uint64_t depth, serial;
    meter_counts inclusive;
};

struct phase_moments {
    struct call_moments frames[PHASES]; /* in ticks */
    struct call_moments added[PHASES];  /* in seconds */
};

struct account_details {
    meter_counts self, inclusive;
    uint64_t last_stop; /* a serial */
    struct mark *marks;
    uint32_t mark_count, mark_capacity;
    struct phase_moments *phases; /* or NULL */
};

/* All zeros is empty and off. */
struct details {
    bool is_on;
    int phase;                     /* in which frames stop now, or NO_PHASE */
    uint32_t meters, memory_meter; /* all counts past `meters` are 0, so more can follow */
    meter_counts now; /* like the stack's time, they stand still while it does not run */
    uint64_t serial;
    struct frame_details *frames;      /* by depth, from the run itself; zero past the capacity */
    struct account_details **accounts; /* by slot; NULL where there are none */
    uint32_t frame_capacity, account_capacity;
};

/* These give false or NULL without memory. */
bool tbk_details_open(struct details *details, uint64_t depth);
bool tbk_details_close(struct details *details, uint64_t depth, uint32_t slot, uint64_t ticks);
struct account_details *tbk_details_of(struct details *details, uint32_t slot);
struct phase_moments *tbk_details_phases(struct details *details, uint32_t slot);
bool tbk_details_clone(struct details *copy, const struct details *details);

/* Adds another ledger's account, or its time outside frames. */
bool tbk_details_add_account(struct details *details, uint32_t slot,
                             const struct account_details *other);
bool tbk_details_add_run(struct details *details, const struct details *other);

/* A meter's counts over the whole run, and outside all frames. No frame is open. */
uint64_t tbk_details_whole(const struct details *details, uint32_t meter);
uint64_t tbk_details_outside(const struct details *details, uint32_t meter);

/* Keeps an open frame's memory so far for its one call, across the next clearing. */
bool tbk_details_carry(struct details *details, uint64_t depth);

/* Forgets all figures, and restarts the open frames. */
void tbk_details_clear(struct details *details, bool keep_carried);

void tbk_details_release(struct details *details);

static inline const struct account_details *details_at(const struct details *details, uint32_t slot)
{
    return slot < details->account_capacity ? details->accounts[slot] : NULL;
}

#endif
