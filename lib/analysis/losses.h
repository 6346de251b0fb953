/* Where the time went that ranks did not spend on work. All are seconds per rank. */
#ifndef TBK_ANALYSIS_LOSSES_H
#define TBK_ANALYSIS_LOSSES_H

#include "profile/profile.h"

struct losses {
    double span;    /* the longest run, without MPI's start and end */
    double uneven;  /* to work that is uneven over the whole run */
    double moving;  /* waiting that this does not explain */
    double unclear; /* polling, and calls that may be either waiting or transfer */
    double transfer;
    double files; /* in MPI-IO */
};

/* The profile's time is split into work and MPI. */
struct losses tbk_losses(const struct profile *profile);

#endif
