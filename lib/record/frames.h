/* The careful path of the frame calls: first uses, and all that can go wrong. */
#ifndef TBK_RECORD_FRAMES_H
#define TBK_RECORD_FRAMES_H

#include "record/book.h"

/* On the calling thread's stack, at a reading of the clock. */
int tbk_frames_start(tbk_account account, uint64_t ticks, const void *site);
int tbk_frames_stop(tbk_account account, uint64_t ticks);
int tbk_frames_lap(tbk_account account, uint64_t ticks, const void *site);

/* The account's slot, which is added if need be; NO_SLOT without memory. The stack is entered. */
uint32_t tbk_frames_slot(struct stack *stack, tbk_account account);

/* Suspends the stack that the lane is running, and runs this one, which the caller has claimed. */
void tbk_frames_switch(struct lane *lane, struct stack *stack, uint64_t ticks);

/* Closes what an ending thread or coroutine left open, as missed stops. The stack has been entered.
 */
void tbk_frames_close_all(struct stack *stack);

#endif
