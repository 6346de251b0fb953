/* The sums of ranges, which need not nest. */
#ifndef TBK_FOREIGN_RANGES_H
#define TBK_FOREIGN_RANGES_H

#include "profile/profile.h"

void tbk_foreign_clear_ranges(void);

/* Adds the sheet "ranges", if any have ended. */
void tbk_foreign_add_ranges(struct profile *profile);

#endif
