/* The efficiencies of a run. */
#ifndef TBK_ANALYSIS_EFFICIENCY_H
#define TBK_ANALYSIS_EFFICIENCY_H

#include "profile/profile.h"

/* Of the POP model, as fractions. */
struct efficiency {
    double load_balance, communication, parallel;
};

/* False unless there is some time, and that of every rank is split. */
bool tbk_profile_efficiency(const struct profile *profile, struct efficiency *efficiency);

#endif
