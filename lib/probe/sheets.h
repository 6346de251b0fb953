/* From the tree of probes to their sheets. Both are a `probe_sheets`; see private.h. */
#ifndef TBK_PROBE_SHEETS_H
#define TBK_PROBE_SHEETS_H

#include "profile/profile.h"

void tbk_probe_add_all(struct profile *profile, const struct profile *totals);
void tbk_probe_add_recent(struct profile *profile, const struct profile *totals);

#endif
