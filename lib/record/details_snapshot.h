/* From the ledgers' details to the sheets "phases" and "meters". */
#ifndef TBK_RECORD_DETAILS_SNAPSHOT_H
#define TBK_RECORD_DETAILS_SNAPSHOT_H

#include "profile/profile.h"
#include "record/settled.h"

/* Adds a thread's details to sheets of totals, which are no part of any report. */
void tbk_details_add_thread(struct profile *totals, const struct settled *settled, bool is_timing);

/* Adds the sheets, once `totals` has all threads. */
void tbk_details_snapshot(struct profile *profile, const struct profile *totals,
                          double ticks_per_second);

/* One thread's counts for an account. Only the timing thread has WHOLE, and MISC outside frames. */
struct metered {
    uint64_t self, inclusive;
};

struct metered tbk_settled_meter(const struct settled *settled, tbk_account account, uint32_t slot,
                                 uint32_t meter, bool is_timing);

#endif
