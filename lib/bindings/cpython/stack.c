#include "bindings/cpython/stack.h"

#include "core/base/shared.h"

#define AT(field) tbk_python.layout.at[field]

enum { HINT_BITS = 8, MOST_STATES = 256 };

/* The state that a thread had last. It may have been freed, or be another thread's. */
static uintptr_t hints[1 << HINT_BITS];

/* A thread may have several states, of which it uses one. */
static bool runs_on(memory_reader *read, uintptr_t thread, pthread_t owner)
{
    return thread && tbk_python_word(read, thread + AT(THREAD_ID)) == (uintptr_t)owner &&
           tbk_python_top_frame(read, thread);
}

/* Other threads change the lists meanwhile, which can only make this miss the state. */
static uintptr_t state_of(memory_reader *read, pthread_t owner)
{
    uintptr_t *hint = &hints[scatter((uintptr_t)owner) >> (64 - HINT_BITS)],
              thread = SHARED_GET(*hint);
    if (runs_on(read, thread, owner))
        return thread;
    int left = MOST_STATES;
    /* The runtime itself is static, so a program that never starts its Python pays no copy. */
    for (uintptr_t each = tbk_python_word(NULL, tbk_python.runtime + AT(RUNTIME_INTERPRETERS));
         each && left-- > 0; each = tbk_python_word(read, each + AT(INTERPRETER_NEXT)))
        for (thread = tbk_python_word(read, each + AT(INTERPRETER_THREADS)); thread && left-- > 0;
             thread = tbk_python_word(read, thread + AT(THREAD_NEXT)))
            if (runs_on(read, thread, owner)) {
                SHARED_SET(*hint, thread);
                return thread;
            }
    return 0;
}

/* The stretch is the calls from `first` on. Returns where the next begins. */
static size_t end_stretch(struct python_stack *stack, size_t first, uintptr_t anchor)
{
    for (size_t i = first; i < stack->count; i++) {
        stack->calls[i].anchor = anchor;
        stack->calls[i].ends_stretch = i + 1 == stack->count;
    }
    return stack->count;
}

/* Before 3.11, each frame is a stretch. In 3.11, a list of C frames has the innermost frame of each
 * stretch. Later, a frame on the C stack follows each. */
static bool read_frames(struct python_reading *reading, uintptr_t thread, size_t most,
                        struct python_stack *stack)
{
    int minor = tbk_python.layout.minor;
    uintptr_t address = tbk_python_top_frame(reading->read, thread), c_frame = 0, outer_c_frame = 0,
              next_stretch = 0;
    if (minor == 11)
        outer_c_frame = tbk_python_word(reading->read, thread + AT(THREAD_FRAME));
    size_t first = 0;
    struct python_frame frame;
    for (size_t step = 0; address && step < 2 * most && stack->count < most; step++) {
        if (minor == 11 && (step == 0 || address == next_stretch)) {
            c_frame = outer_c_frame;
            outer_c_frame = tbk_python_word(reading->read, c_frame + AT(C_FRAME_PREVIOUS));
            next_stretch = tbk_python_word(reading->read, outer_c_frame + AT(C_FRAME_FRAME));
        }
        if (!tbk_python_read_frame(reading, address, &frame))
            return false;
        if (frame.place)
            stack->calls[stack->count++].place = frame.place;
        if (frame.marks_entry || minor < 11 || (minor == 11 && frame.previous == next_stretch))
            first = end_stretch(stack, first, frame.marks_entry ? address : c_frame);
        address = frame.previous;
    }
    stack->is_cut = address != 0;
    end_stretch(stack, first, c_frame);
    return stack->is_cut || first == stack->count;
}

void tbk_python_read_stack(struct python_reading *reading, pthread_t owner, size_t most,
                           struct python_stack *stack)
{
    uintptr_t thread = state_of(reading->read, owner);
    stack->count = 0;
    if (thread &&
        !read_frames(reading, thread, most < MAX_PYTHON_DEPTH ? most : MAX_PYTHON_DEPTH, stack))
        stack->count = 0;
}
