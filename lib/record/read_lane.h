#ifndef TBK_RECORD_READ_LANE_H
#define TBK_RECORD_READ_LANE_H

#include <string.h>

#include "record/lanes.h"

/* tbk_read_sum in ticks or calls, over all stacks of the calling thread's lane. */
uint64_t tbk_read_lane(tbk_account first, tbk_account last, tbk_figure figure);

/* What WHOLE and MISC add to that on the timing thread, as far as they lie in the range. */
uint64_t tbk_time_outside_frames(const struct ledger *ledger, tbk_account first, tbk_account last);

static inline uint64_t tally_figure(const struct tally *tally, tbk_figure figure)
{
    return figure == TBK_SELF ? tally->self : figure == TBK_CALLS ? tally->calls : tally->inclusive;
}

#endif
