/* From every rank's profile to one. It names no sheet. */
#ifndef TBK_MPI_REDUCE_H
#define TBK_MPI_REDUCE_H

#include "collect/channel.h"
#include "core/profile/profile.h"

/* Collective. Takes this rank's profile, or NULL if there was no memory for it, and may replace it.
 * Afterwards it is NULL, except that on success rank 0's is the reduced one. `widened` tells
 * whether the ranks held different rows. */
int tbk_reduce_profile(const struct channel *channel, struct profile **profile, bool *widened);

#endif
