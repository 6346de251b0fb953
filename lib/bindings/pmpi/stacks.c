/* By the sampler's unwinder, since libgcc's crashes on a wrong table or return address. */
#include "bindings/pmpi/stacks.h"

#include <errno.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#include "bindings/pmpi/callers.h"
#include "bindings/pmpi/exports.h"
#include "bindings/pmpi/python/callers.h"
#include "bindings/probe/tree.h"
#include "bindings/probe/unwinding/frame.h"
#include "bindings/probe/unwinding/modules.h"
#include "bindings/probe/unwinding/peek.h"
#include "record/steps/private.h"

static struct extent interpreter;

/* Too large for the program's stack. */
struct walk {
    ucontext_t here;
    struct call_frame frame;
    struct module module;
    struct function_entry function;
    uint32_t places[MOST_PYTHON_CALLERS];
};

/* Only the sampler gives its modules numbers. */
uint32_t tbk_probe_module(const char *path, uint64_t stamp)
{
    (void)path, (void)stamp;
    return MODULE_UNKNOWN;
}

static bool find_function(uintptr_t address, struct module *module, struct function_entry *function)
{
    return (module_holds(module, address) || tbk_module_at(address, module)) &&
           tbk_tables_find(&module->extent, address, function);
}

static bool is_in_wrapper(uintptr_t address)
{
    return tbk_is_own_code((const void *)address); // NOLINT(performance-no-int-to-ptr)
}

static bool is_in_binding(uintptr_t address)
{
    const struct return_address *entry = tbk_return_address(address);
    return entry && entry->site == IN_BINDING;
}

/* Leaves out the innermost calls, which are timebook's own and those of a language's binding. */
static size_t keep_programs_calls(struct open_return *calls, size_t count)
{
    size_t first = 0;
    while (first < count && !is_in_wrapper(calls[first].address))
        first++;
    while (first < count &&
           (is_in_wrapper(calls[first].address) || is_in_binding(calls[first].address)))
        first++;
    memmove(calls, calls + first, (count - first) * sizeof *calls);
    return count - first;
}

/* It ends at a signal's frame, and at the code in `stop`. */
static size_t unwind(struct walk *walk, const uintptr_t *stack, struct open_return *calls,
                     size_t room, struct extent stop)
{
    struct call_frame *frame = &walk->frame;
    size_t count = 0;
    walk->module = (struct module){0};
    getcontext(&walk->here);
    tbk_frame_begin(frame, &walk->here.uc_mcontext);
    for (uintptr_t floor = frame->registers[STACK_REGISTER];
         count < room && find_function(frame_inside(frame), &walk->module, &walk->function) &&
         tbk_frame_leave(frame, &walk->module.extent, &walk->function);) {
        uintptr_t top = frame->registers[STACK_REGISTER], slot = frame->address_place;
        if (frame->is_interrupted || top <= floor ||
            (frame->address >= stop.start && frame->address < stop.end))
            break;
        bool is_in_frame = slot >= floor && slot >= (uintptr_t)stack && slot < top;
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        const uintptr_t *word = is_in_frame ? (const uintptr_t *)slot : NULL;
        if (top > (uintptr_t)stack)
            calls[count++] = (struct open_return){frame->address, word, 0};
        floor = top;
    }
    return count < room ? keep_programs_calls(calls, count) : count;
}

/* Python's own frames stand for the interpreter's, which are the same for all lines of a script,
 * and change as Python specialises its bytecode. */
static size_t read_stack(const uintptr_t *stack, struct open_return *calls, size_t room)
{
    int callers_errno = errno;
    struct walk *walk = malloc(sizeof *walk);
    size_t interpreted = walk && interpreter.end ? tbk_python_callers(walk->places) : 0,
           count = walk ? unwind(walk, stack, calls, room,
                                 interpreted > 0 ? interpreter : (struct extent){0})
                        : 0;
    for (size_t i = 0; i < interpreted && count < room; i++)
        calls[count++] = (struct open_return){.place = walk->places[i]};
    free(walk);
    errno = callers_errno;
    return count;
}

static int note_if_interpreter(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size, (void)unused;
    struct image image = {tbk_read_directly, -1, object->dlpi_addr, (uintptr_t)object->dlpi_phdr,
                          object->dlpi_phnum};
    struct extent extent = tbk_image_extent(&image);
    if (tbk_python.evaluate >= extent.start && tbk_python.evaluate < extent.end)
        interpreter = extent;
    return interpreter.end != 0;
}

static uintptr_t function_of(uintptr_t address)
{
    struct function_entry function;
    return find_function(address - 1, &(struct module){0}, &function) ? function.start : 0;
}

void tbk_offer_stacks(void)
{
    static const struct stack_reader compiled = {read_stack, NULL, function_of},
                                     python = {read_stack, tbk_python_hash_callers, function_of};
    if (!tbk_modules_are_readable() || !tbk_peek_is_allowed())
        return;
    bool has_python = tbk_python_find() && dl_iterate_phdr(note_if_interpreter, NULL);
    tbk_private_read_stacks_with(has_python ? &python : &compiled);
}
