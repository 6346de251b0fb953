#include "bindings/probe/unwinding/python.h"

#include <sys/auxv.h>

#include "bindings/probe/unwinding/peek.h"
#include "core/os/site.h"

enum { NO_MODULE = UINT16_MAX };

/* The modules that are only Python: the one with the interpreter, and the program. In a program
 * that has the interpreter linked in, its functions cannot be told from the user's, except for one.
 */
static struct {
    bool is_there;
    struct code evaluate;
    uint32_t library, program;
} interpreter;

static uint32_t module_if_python(struct code code)
{
    char path[PATH_MAX];
    if (code.module < FIRST_MODULE)
        return NO_MODULE;
    tbk_private_path_of_module(path, tbk_probe_module_path(code.module));
    return tbk_is_python_module(path) ? code.module : NO_MODULE;
}

void tbk_python_prepare(void)
{
    if (__atomic_load_n(&interpreter.is_there, __ATOMIC_ACQUIRE) || !tbk_python_find())
        return;
    interpreter.evaluate = tbk_unwind_leaf(tbk_python.evaluate);
    interpreter.library = module_if_python(interpreter.evaluate);
    interpreter.program = module_if_python(tbk_unwind_leaf(getauxval(AT_ENTRY)));
    __atomic_store_n(&interpreter.is_there, true, __ATOMIC_RELEASE);
}

struct joining {
    const struct python_stack *frames;
    size_t next; /* of those */
    struct code *stack;
    size_t count, most;
};

/* Direct recursion is one function, as in a native stack. */
static void add(struct joining *joining, struct code code)
{
    if (joining->count > 0 && is_same_function(code, joining->stack[joining->count - 1]))
        return;
    if (joining->count < joining->most)
        joining->stack[joining->count++] = code;
    else
        joining->stack[joining->most - 1] = (struct code){.module = MODULE_DEEPER};
}

static void add_stretch(struct joining *joining)
{
    const struct python_call *call;
    do {
        call = &joining->frames->calls[joining->next++];
        add(joining, (struct code){python_function_of(call->place), MODULE_PYTHON,
                                   python_line_of(call->place)});
    } while (!call->ends_stretch);
}

static bool has_more(const struct joining *joining)
{
    return joining->next < joining->frames->count;
}

static uintptr_t next_anchor(const struct joining *joining)
{
    return has_more(joining) ? joining->frames->calls[joining->next].anchor : 0;
}

static size_t evaluations(const struct python_room *room, size_t count)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += is_same_function(room->native[i], interpreter.evaluate);
    return found;
}

static bool is_of_interpreter(struct code code)
{
    return code.module == interpreter.library || code.module == interpreter.program;
}

/* Before 3.11 there are no anchors, and each frame of `evaluate` runs one of Python's. The
 * innermost may be just beginning or ending, and run none. Returns how many run none, or -1 if the
 * numbers disagree. They cannot be compared if a stack ends early, as it does in generated code. */
static int idle_evaluations(const struct python_room *room, size_t count)
{
    if (room->frames.calls[0].anchor != 0 || room->frames.is_cut ||
        room->native[count - 1].module == MODULE_DEEPER)
        return 0;
    size_t found = evaluations(room, count);
    return found == 0 || found == room->frames.count ? 0 : found == room->frames.count + 1 ? 1 : -1;
}

/* A stretch goes where its anchor lies, or else to the next frame of `evaluate`. Those that are
 * left when the native frames end follow them. */
static bool join(struct joining *joining, const struct python_room *room, size_t count)
{
    int idle = idle_evaluations(room, count);
    if (idle < 0)
        return false;
    for (size_t i = 0; i < count && (has_more(joining) || !room->frames.is_cut); i++) {
        struct code code = room->native[i];
        bool evaluates = is_same_function(code, interpreter.evaluate);
        if (evaluates && idle-- <= 0 && has_more(joining) && next_anchor(joining) == 0)
            add_stretch(joining);
        while (i + 1 < count && next_anchor(joining) != 0 &&
               next_anchor(joining) < room->stack_pointers[i + 1])
            add_stretch(joining);
        if (!evaluates && code.module != MODULE_DEEPER && !is_of_interpreter(code))
            add(joining, code);
    }
    while (has_more(joining))
        add_stretch(joining);
    if (room->frames.is_cut)
        add(joining, (struct code){.module = MODULE_DEEPER});
    return true;
}

uint64_t tbk_python_read(struct python_room *room, pthread_t thread, size_t most)
{
    if (!__atomic_load_n(&interpreter.is_there, __ATOMIC_ACQUIRE))
        return 0;
    /* A frame of Python's takes longer to read than a native one, which counts in a short interval.
     */
    python_reading_begin(&room->reading, tbk_peek);
    tbk_python_read_stack(&room->reading, thread, most < MAX_PROBE_DEPTH ? most / 4 + 1 : most,
                          &room->frames);
    if (room->frames.count == 0 && interpreter.program == NO_MODULE)
        return 0;
    uint64_t hash = room->frames.is_cut;
    for (size_t i = 0; i < room->frames.count; i++)
        hash =
            python_mix(python_mix(hash, room->frames.calls[i].place), room->frames.calls[i].anchor);
    return hash | 1;
}

size_t tbk_python_unwind(struct python_room *room, struct call_frame *frame, size_t skipped,
                         struct code *stack, size_t most, struct trail *trail)
{
    size_t count =
        tbk_unwind_frames(frame, skipped, room->native, room->stack_pointers, most, trail);
    struct joining joining = {&room->frames, 0, stack, 0, most};
    if (count > 0 && room->frames.count > 0 && join(&joining, room, count))
        return joining.count;
    const struct code runtime = {PYTHON_RUNTIME, MODULE_PYTHON, NO_PLACE};
    bool runs_no_code = evaluations(room, count) == 0;
    for (size_t i = 0; i < count; i++)
        add(&joining,
            runs_no_code && is_of_interpreter(room->native[i]) ? runtime : room->native[i]);
    return joining.count;
}
