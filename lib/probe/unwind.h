/* From an address to the functions on the calling thread's stack, in a signal handler. */
#ifndef TBK_PROBE_UNWIND_H
#define TBK_PROBE_UNWIND_H

#include <stddef.h>

#include "probe/tree.h"

enum { MAX_PROBE_DEPTH = 200, MAX_TRAIL = 64 };

/* Outside a handler, before the first. Gives whether stacks can be unwound without the loader's
 * lock. If not, a stack is only its leaf. Stacks end below the function `outermost`. */
bool tbk_unwind_prepare(uintptr_t outermost);

/* The function at an address. `can_unwind` tells whether its callers can be found safely. */
struct code tbk_unwind_leaf(uintptr_t address, bool *can_unwind);

/* Where a stack's return addresses lie. */
struct trail {
    bool is_whole;
    size_t count;
    struct {
        const uintptr_t *place;
        uintptr_t address;
    } returns[MAX_TRAIL];
};

/* Adds the callers of the frame at `address` to a stack that has its leaf, and gives the number of
 * all. Direct recursion is one function. A stack that is too deep ends in MODULE_DEEPER. */
size_t tbk_unwind_callers(uintptr_t address, struct code *stack, size_t most, struct trail *trail);

#endif
