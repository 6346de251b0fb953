/* Threads and their lanes: where stacks come from, and where their figures go when they end. */
#ifndef TBK_RECORD_LANES_H
#define TBK_RECORD_LANES_H

#include "record/book.h"
#include "record/settled.h"

struct thread {
    struct lane *lanes;
    struct lane *in_default_book; /* or NULL; the thread itself reads it without the lock */
    struct stack *for_functions;  /* or NULL; see function_frames.c */
};

/* The stack that the calling thread is running, which is made if need be. NULL without memory,
 * or if it cannot be made because the thread is busy. */
struct stack *tbk_own_stack(void);

/* The calling thread's lane in the default book; NULL if it has none, or is ending. A signal
 * handler may call it, where thread-local storage might allocate. */
struct lane *tbk_own_default_lane(void);

/* Reads the meters into that stack and the application's, if there are any. No lock is held. */
void tbk_catch_up_meters(void);

/* The rest need LOCK_BOOK; those that make, move or end a stack, as book_lock.h takes it. */

/* Made if need be; NULL without memory. A thread's first lane also becomes its current one. */
struct lane *tbk_own_lane(struct tbk_book *book);

/* A new stack in the lane; NULL without memory. */
struct stack *tbk_lane_add_stack(struct lane *lane, bool suspended);

/* Leaves a suspended stack's figures with its lane, and hands the stack to another. */
void tbk_lane_hand_over(struct stack *stack, struct lane *to);

/* The same, but open frames are missed stops, and the stack is destroyed. */
void tbk_lane_end_stack(struct stack *stack);

/* All that a lane has recorded, at a reading of the clock. False without memory; release it anyway.
 */
bool tbk_lane_settle(struct lane *lane, uint64_t ticks, struct settled *all);

/* Drops the figures of ended threads and departed coroutines. */
void tbk_lanes_forget_past(struct tbk_book *book);

void tbk_lane_destroy(struct lane *lane);

#endif
