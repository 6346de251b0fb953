#ifndef TBK_RECORD_SWITCH_H
#define TBK_RECORD_SWITCH_H

#include "record/book.h"

/* Suspends the stack that the lane is running, and runs this one, which the caller has claimed. */
void tbk_lane_switch(struct lane *lane, struct stack *stack, uint64_t ticks);

#endif
