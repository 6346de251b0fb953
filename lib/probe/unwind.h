/* From an address to the functions on the calling thread's stack, in a signal handler. */
#ifndef TBK_PROBE_UNWIND_H
#define TBK_PROBE_UNWIND_H

#include <stddef.h>

#include "probe/tree.h"

enum { MAX_PROBE_DEPTH = 200 };

/* Outside a handler, before the first. Gives whether stacks can be unwound without the loader's
 * lock. If not, a stack is only its leaf. Stacks end below the function `outermost`. */
bool tbk_unwind_prepare(uintptr_t outermost);

/* Fills in the functions, from the one that is at `address` outwards, and gives their number: at
 * least 1. Direct recursion is one function. A stack that is too deep ends in MODULE_DEEPER.
 * `address` is where a signal came, or with `is_return` where a call returns to. */
size_t tbk_unwind(uintptr_t address, bool is_return, struct code *stack, size_t most);

#endif
