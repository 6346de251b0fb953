/* Stacks that were seen before. Unwinding is most of a probe's own cost, and a program stays in few
 * places. A stack is known again by its leaf's function, its stack pointer, Python's frames, and
 * all its return addresses being where they were. Leftovers in a frame of variable size could
 * deceive that, at the cost of one probe's callers. Any thread's handler may use this; none waits
 * for another. */
#ifndef TBK_PROBE_UNWINDING_MEMO_H
#define TBK_PROBE_UNWINDING_MEMO_H

#include "bindings/probe/unwinding/unwind.h"

/* What is known of a stack before it is unwound. */
struct memo_key {
    struct code leaf;
    uintptr_t stack_pointer;
    uint64_t python; /* from tbk_python_read */
};

/* Where a stack lies in the tree. The leaf is the key's, unless that is the interpreter's code. */
struct known_stack {
    uint32_t caller;
    struct code leaf;
};

/* The caller is NO_NODE if the stack is not known. */
struct known_stack tbk_memo_find(const struct memo_key *key, struct call_frame *frame);

void tbk_memo_keep(const struct memo_key *key, const struct trail *trail, struct known_stack stack);

/* While no handler runs. */
void tbk_memo_clear(void);

#endif
