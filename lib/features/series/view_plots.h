/* A series' speed against the size of a batch, and over the run. */
#ifndef TBK_SERIES_VIEW_PLOTS_H
#define TBK_SERIES_VIEW_PLOTS_H

#include "document/plot.h"
#include "profile/profile.h"

size_t tbk_series_plots(struct plot plots[MAX_PLOTS], const struct profile *profile,
                        const char *account);

#endif
