/* The careful path of the frame calls: first uses, and all that can go wrong. */
#ifndef TBK_RECORD_FRAMES_H
#define TBK_RECORD_FRAMES_H

#include "record/book.h"

/* On the calling thread's stack, at a reading of the clock. */
int tbk_frames_start(tbk_account account, uint64_t ticks, const void *site);
int tbk_frames_stop(tbk_account account, uint64_t ticks);
int tbk_frames_lap(tbk_account account, uint64_t ticks, const void *site);

/* The rest are for a stack that has been entered. */

/* The account's slot, which is added if need be; NO_SLOT without memory. */
uint32_t tbk_frames_slot(struct stack *stack, tbk_account account);

/* The innermost frame's name, or TBK_NONE. */
tbk_account tbk_frames_innermost(struct stack *stack);

/* Closes the innermost frame, without the rules. TBK_NONE discards it. */
int tbk_frames_close_as(struct stack *stack, tbk_account account);

/* Discards the frames whose stops were refused. */
void tbk_frames_discard_refused(struct stack *stack);

/* Closes what an ending thread or coroutine left open, as missed stops. */
void tbk_frames_close_all(struct stack *stack);

#endif
