/* Python's frames in a stack, in place of the interpreter's own. */
#ifndef TBK_PROBE_UNWINDING_PYTHON_H
#define TBK_PROBE_UNWINDING_PYTHON_H

#include "bindings/cpython/stack.h"
#include "bindings/probe/unwinding/unwind.h"

/* After tbk_unwind_prepare, if stacks can be read. It takes the loader's lock. */
void tbk_python_prepare(void);

struct python_room {
    struct python_reading reading;
    struct python_stack frames;
    struct code native[MAX_PROBE_DEPTH];
    uintptr_t stack_pointers[MAX_PROBE_DEPTH];
};

/* Both are as safe as tbk_unwind_stack, for the caller's own thread or one that sleeps.
 *
 * The first reads Python's frames, and returns a hash of them. That is 0 if neither the thread nor
 * the program is Python's. Otherwise the second takes the place of tbk_unwind_stack. Where Python's
 * frames cannot be read, or do not fit the native frames, the stack has only the native ones. */
uint64_t tbk_python_read(struct python_room *room, pthread_t thread, size_t most);
size_t tbk_python_unwind(struct python_room *room, struct call_frame *frame, size_t skipped,
                         struct code *stack, size_t most, struct trail *trail);

#endif
