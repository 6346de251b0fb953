/* How samples reach a series, where that takes a lock. */
#ifndef TBK_RECORD_SAMPLES_H
#define TBK_RECORD_SAMPLES_H

#include "record/series.h"

/* For a frame that the calling thread has closed, when its inbox has no room. */
int tbk_samples_add_frame(tbk_account account, uint64_t items, uint64_t ticks);

/* tbk_stop_items on the careful path, at a reading of the clock. With a receipt to fill, the sample
 * counts as lacking its device time until that is given. Its epoch is 0 if there was no sample. */
int tbk_samples_stop(tbk_account account, uint64_t items, uint64_t ticks,
                     struct sample_receipt *receipt);

/* From any thread. It does nothing if the book was reset or destroyed since. */
void tbk_samples_give_device_time(const struct sample_receipt *receipt, double seconds);

#endif
