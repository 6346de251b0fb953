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
    struct trail *trail;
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

/* A call leaves its return address just below the caller's frame, on some processors. */
__attribute__((no_sanitize("address"))) static void
add_to_trail(struct trail *trail, uintptr_t frame, uintptr_t address, bool is_signal)
{
    const uintptr_t *place = pointer(frame - sizeof *place);
    trail->is_whole =
        trail->is_whole && !is_signal && trail->count < MAX_TRAIL && *place == address;
    if (trail->is_whole) {
        trail->returns[trail->count].place = place;
        trail->returns[trail->count++].address = address;
    }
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
    if (address != 0)
        add_to_trail(walk->trail, _Unwind_GetCFA(context), address, is_exact);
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

struct code tbk_unwind_leaf(uintptr_t address, bool *can_unwind)
{
    struct walk walk = {0};
    uintptr_t function =
        known.is_lock_free ? (uintptr_t)_Unwind_FindEnclosingFunction(pointer(address + 1)) : 0;
    struct code code = code_at(&walk, address, function);
    /* A throw and a switch of contexts pass through states that their tables do not describe. */
    *can_unwind = function != 0 && walk.object.dlfo_link_map != known.unwinder &&
                  function != known.switches[0] && function != known.switches[1];
    return code;
}

size_t tbk_unwind_callers(uintptr_t address, struct code *stack, size_t most, struct trail *trail)
{
    struct walk walk = {
        .address = address, .stack = stack, .trail = trail, .count = 1, .most = most};
    trail->is_whole = true;
    trail->count = 0;
    _Unwind_Backtrace(add_frame, &walk);
    trail->is_whole &= trail->count > 0;
    return walk.count;
}

#else

bool tbk_unwind_prepare(uintptr_t outermost)
{
    (void)outermost;
    return false;
}

struct code tbk_unwind_leaf(uintptr_t address, bool *can_unwind)
{
    *can_unwind = false;
    return (struct code){address, MODULE_ANY};
}

size_t tbk_unwind_callers(uintptr_t address, struct code *stack, size_t most, struct trail *trail)
{
    (void)address, (void)stack, (void)most;
    trail->is_whole = false;
    return 1;
}

#endif
