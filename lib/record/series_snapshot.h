/* From a book's series to their sheets. */
#ifndef TBK_RECORD_SERIES_SNAPSHOT_H
#define TBK_RECORD_SERIES_SNAPSHOT_H

#include "record/series.h"

/* LOCK_BOOK is held. */
void tbk_series_snapshot(struct profile *profile, struct book_series *all, double ticks_per_second);

#endif
