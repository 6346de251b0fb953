/* The careful path of the frame calls: first uses, and all that can go wrong. */
#ifndef TBK_RECORD_FRAMES_H
#define TBK_RECORD_FRAMES_H

#include "record/stack.h"

/* On the calling thread's stack, at a reading of the clock. */
int tbk_frames_start(tbk_account account, uint64_t ticks, const void *site);
int tbk_frames_stop(tbk_account account, uint64_t ticks);
int tbk_frames_lap(tbk_account account, uint64_t ticks, const void *site);

/* Closes what an ending thread left open, as missed stops. The stack has been entered. */
void tbk_frames_close_all(struct stack *stack);

#endif
