/* A hang in a merged profile: its cause is stated, and its time is neither work nor waiting. */
#ifndef TOOL_HANG_DISCOUNT_H
#define TOOL_HANG_DISCOUNT_H

#include "hang/cause.h"

/* For each rank's profile, before it is merged. It also drops the sheets that do not merge. */
void discount_hang(struct profile *part, const struct ranks *ranks, const struct cause *cause);

void add_hang(struct profile *merged, struct cause *cause);

#endif
