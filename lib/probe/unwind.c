#include "probe/unwind.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <ucontext.h>
#include <unwind.h>

#if __GLIBC_PREREQ(2, 35)

struct walk {
    uintptr_t address;
    bool is_found;
    struct code *stack;
    size_t count, most, steps;
    struct dl_find_object object; /* that of the latest frame */
    uint32_t module;
};

static struct {
    bool is_lock_free;
    uintptr_t outermost;
    const struct link_map *unwinder;
    uintptr_t switches[2];
} known;

static void *pointer(uintptr_t address)
{
    return (void *)address; // NOLINT(performance-no-int-to-ptr)
}

/* libgcc takes the loader's lock unless it was built to call this. Its version does not tell. */
static bool imports_find_object(const struct link_map *library)
{
    static const char name[] = "_dl_find_object";
    uintptr_t texts = 0, size = 0;
    for (const ElfW(Dyn) *entry = library->l_ld; entry && entry->d_tag != DT_NULL; entry++) {
        texts = entry->d_tag == DT_STRTAB ? entry->d_un.d_ptr : texts;
        size = entry->d_tag == DT_STRSZ ? entry->d_un.d_val : size;
    }
    texts += texts < library->l_addr ? library->l_addr : 0; /* not all loaders relocate it */
    return size > 0 && memmem(pointer(texts), size, name, sizeof name);
}

static _Unwind_Reason_Code pass(struct _Unwind_Context *context, void *unused)
{
    (void)context, (void)unused;
    return _URC_NO_REASON;
}

bool tbk_unwind_prepare(uintptr_t outermost)
{
    struct dl_find_object object;
    if (known.outermost == 0 &&
        _dl_find_object(pointer((uintptr_t)_Unwind_Backtrace), &object) == 0) {
        known.unwinder = object.dlfo_link_map;
        known.is_lock_free = imports_find_object(known.unwinder);
        known.switches[0] = (uintptr_t)swapcontext;
        known.switches[1] = (uintptr_t)setcontext;
        known.outermost = outermost;
        _Unwind_Backtrace(pass, NULL); /* its first call is not safe in a handler */
    }
    return known.is_lock_free;
}

/* `function` is where the unwinder takes it to start, which is stale for code without tables. */
static struct code code_at(struct walk *walk, uintptr_t address, uintptr_t function)
{
    struct dl_find_object *object = &walk->object;
    if (address < (uintptr_t)object->dlfo_map_start || address >= (uintptr_t)object->dlfo_map_end) {
        if (_dl_find_object(pointer(address), object) != 0) {
            *object = (struct dl_find_object){0};
            return (struct code){0, MODULE_UNKNOWN};
        }
        walk->module = tbk_probe_module(object->dlfo_link_map->l_name);
    }
    if (function > address || function < (uintptr_t)object->dlfo_map_start)
        function = address;
    return (struct code){function - object->dlfo_link_map->l_addr, walk->module};
}

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *argument)
{
    struct walk *walk = argument;
    int is_exact = 0;
    uintptr_t address = _Unwind_GetIPInfo(context, &is_exact);
    if (!walk->is_found) {
        walk->is_found = address == walk->address;
        return _URC_NO_REASON;
    }
    uintptr_t function = _Unwind_GetRegionStart(context);
    if (address == 0 || function == known.outermost)
        return _URC_END_OF_STACK;
    struct code code = code_at(walk, address - !is_exact, function),
                *last = &walk->stack[walk->count - 1];
    if (++walk->steps == walk->most - 1)
        code = (struct code){0, MODULE_DEEPER};
    if (code.address != last->address || code.module != last->module)
        walk->stack[walk->count++] = code;
    return code.module == MODULE_DEEPER ? _URC_END_OF_STACK : _URC_NO_REASON;
}

size_t tbk_unwind(uintptr_t address, bool is_return, struct code *stack, size_t most)
{
    struct walk walk = {.address = address, .stack = stack, .count = 1, .most = most};
    uintptr_t inside = address - is_return;
    uintptr_t function =
        known.is_lock_free ? (uintptr_t)_Unwind_FindEnclosingFunction(pointer(inside + 1)) : 0;
    stack[0] = code_at(&walk, inside, function);
    /* A throw and a switch of contexts pass through states that their tables do not describe. */
    bool is_unwindable = function != 0 && walk.object.dlfo_link_map != known.unwinder &&
                         function != known.switches[0] && function != known.switches[1];
    if (most > 1 && is_unwindable)
        _Unwind_Backtrace(add_frame, &walk);
    return walk.count;
}

#else

bool tbk_unwind_prepare(uintptr_t outermost)
{
    (void)outermost;
    return false;
}

size_t tbk_unwind(uintptr_t address, bool is_return, struct code *stack, size_t most)
{
    (void)most;
    stack[0] = (struct code){address - is_return, MODULE_ANY};
    return 1;
}

#endif
