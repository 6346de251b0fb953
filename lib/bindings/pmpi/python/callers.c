#include "bindings/pmpi/python/callers.h"

#include "bindings/cpython/frame.h"
#include "bindings/probe/unwinding/peek.h"
#include "core/base/environment.h"
#include "core/base/shared.h"
#include "core/calls/places.h"
#include "core/calls/private.h"

enum { SITE_BITS = 16, TABLE_BITS = 13, MOST_TRIES = 64, MOST_HIDDEN_FRAMES = 4 };

static enum trust { UNKNOWN, NO_PYTHON, UNPROVEN, PROVEN } trust;

/* Each word has a place of Python's, a place in mpi4py, and the number of the place for both. */
static uint64_t sites[1 << TABLE_BITS];

/* Python frees the states of other threads only once it counts as ended. */
static uintptr_t own_state(void)
{
    return tbk_python.is_initialized() ? (uintptr_t)tbk_python.own_thread_state() : 0;
}

/* A build may differ from the table of its version. So the first frame is read through the kernel,
 * which fails where a load would crash. */
NEVER_INLINE enum trust try_reading(void)
{
    struct python_reading reading;
    struct python_frame frame;
    python_reading_begin(&reading, tbk_peek);
    uintptr_t thread = own_state(), top = thread ? tbk_python_top_frame(tbk_peek, thread) : 0;
    if (!top)
        return tbk_peek_is_allowed() ? UNPROVEN : NO_PYTHON;
    return !tbk_python_read_frame(&reading, top, &frame) ? NO_PYTHON
           : frame.place                                 ? PROVEN
                                                         : UNPROVEN;
}

NEVER_INLINE bool comes_to_trust(enum trust known)
{
    KEEP_ERRNO;
    if (known == UNKNOWN)
        known = tbk_python_find() ? UNPROVEN : NO_PYTHON;
    /* A program with Python in it may never call MPI from there, and must not pay at each call. */
    static uint32_t tries;
    uint32_t try = __atomic_add_fetch(&tries, 1, __ATOMIC_RELAXED);
    if (known == UNPROVEN && (try < MOST_TRIES || try % 1024 == 0))
        known = try_reading();
    __atomic_store_n(&trust, known, __ATOMIC_RELEASE);
    return known == PROVEN;
}

/* 0 if this thread's frames cannot be read. */
ALWAYS_INLINE uintptr_t trusted_state(void)
{
    enum trust known = __atomic_load_n(&trust, __ATOMIC_ACQUIRE);
    if (known == NO_PYTHON || (known == UNPROVEN && !own_state()) ||
        (known != PROVEN && !comes_to_trust(known)))
        return 0;
    return own_state();
}

ALWAYS_INLINE uintptr_t top_frame(void)
{
    uintptr_t thread = trusted_state();
    return thread ? tbk_python_top_frame(NULL, thread) : 0;
}

NEVER_INLINE uint32_t add_site(uint64_t *entry, uint64_t key, python_place place)
{
    KEEP_ERRNO;
    struct named_frame frame = tbk_python_named(place);
    uint32_t site = tbk_private_add_named_place(&frame);
    SHARED_SET(*entry, key << SITE_BITS | site);
    return site;
}

/* One line may make several calls through mpi4py, which the search for steps must tell apart. Two
 * threads may add one place twice, to no harm. */
static uint32_t site_of(python_place place, uint32_t in_mpi4py)
{
    uint64_t key = place * MAX_SITES + in_mpi4py, home = scatter(key) >> (64 - TABLE_BITS);
    for (uint64_t try = 0; try < MOST_TRIES; try++) {
        uint64_t *entry = &sites[(home + try) % (1 << TABLE_BITS)], held = SHARED_GET(*entry);
        if (LIKELY(held >> SITE_BITS == key))
            return (uint16_t)held;
        if (held == 0)
            return add_site(entry, key, place);
    }
    return 0;
}

uint32_t tbk_python_site(uint32_t in_mpi4py)
{
    struct python_reading reading;
    python_reading_begin(&reading, NULL);
    struct python_frame frame = {.previous = top_frame()};
    for (int hidden = 0; frame.previous && hidden < MOST_HIDDEN_FRAMES &&
                         tbk_python_read_frame(&reading, frame.previous, &frame);
         hidden++)
        if (frame.place)
            return site_of(frame.place, in_mpi4py);
    return in_mpi4py;
}

uint64_t tbk_python_hash_callers(void)
{
    uintptr_t thread = trusted_state();
    return thread ? tbk_python_glance(thread, MOST_PYTHON_CALLERS) : 0;
}

size_t tbk_python_callers(uint32_t places[MOST_PYTHON_CALLERS])
{
    struct python_reading reading;
    python_reading_begin(&reading, NULL);
    size_t count = 0;
    struct python_frame frame = {.previous = top_frame()};
    for (int seen = 0; frame.previous && seen < MOST_PYTHON_CALLERS; seen++) {
        uintptr_t address = frame.previous;
        frame = (struct python_frame){0};
        bool is_read = tbk_python_read_frame(&reading, address, &frame);
        if (!frame.marks_entry)
            places[count++] = is_read && frame.place ? site_of(frame.place, 0) : 0;
    }
    return count;
}
