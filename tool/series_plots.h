/* A series' speed against the size of a batch, and over the run. */
#ifndef TOOL_SERIES_PLOTS_H
#define TOOL_SERIES_PLOTS_H

#include "plot.h"
#include "profile/profile.h"

enum { SERIES_PLOTS = 2 };

void fill_series_plots(struct plot plots[SERIES_PLOTS], const struct profile *profile,
                       const char *account);

#endif
