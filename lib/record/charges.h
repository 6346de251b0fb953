/* Charges: calls, such as MPI's, that take part of a frame's self time. They wait with their frame
 * until it is named, and are then booked to its account. */
#ifndef TBK_RECORD_CHARGES_H
#define TBK_RECORD_CHARGES_H

#include "profile/index.h"
#include "shared.h"

#define CHARGE_HINTS 512U

/* Marks the kind of a probe, which is its leaf. Probes take no ticks; `bytes` is their weight. */
#define PROBE_KIND 0x80000000U
#define CALL_KIND 0U

/* For timebook's own collectives. No wrapped function has so high a number. */
#define OWN_FUNCTION 0xffffU

/* All calls of one kind: a function, and a class of sizes. */
struct charge {
    uint32_t kind;
    uint32_t owner; /* while it waits, the frame's depth; once booked, the account's slot */
    uint64_t calls, ticks, bytes;
    uint64_t fastest;
    uint64_t long_calls, long_ticks; /* those that took longer than a transfer should */
};

struct charge_list {
    struct charge *all;
    uint64_t count, capacity;
};

/* All zeros is empty. */
struct charges {
    struct charge_list waiting; /* in order of depth */
    struct charge_list booked;
    struct index index;           /* of the booked */
    uint64_t writes;              /* on the hot path, for those who copy */
    uint32_t hints[CHARGE_HINTS]; /* by kind: where among the waiting it was last */
};

/* The class of a size is its number of bits. */
static inline uint32_t charge_kind(uint32_t function, uint64_t size)
{
    return function << 7 | (size == 0 ? 0 : 64U - (uint32_t)__builtin_clzll(size));
}

static inline uint32_t charge_function(const struct charge *charge)
{
    return charge->kind >> 7;
}

static inline uint64_t charge_least_size(const struct charge *charge)
{
    return (charge->kind & 127) == 0 ? 0 : UINT64_C(1) << ((charge->kind & 127) - 1);
}

static inline uint32_t charge_hint(uint32_t kind)
{
    return ((kind >> 7) * 37 + kind) % CHARGE_HINTS;
}

/* The booked charges, then the waiting ones, then NULL. With no frame open, those that wait have
 * the owner 0, which is also no slot. */
static inline const struct charge *charges_at(const struct charges *charges, uint64_t at)
{
    if (at < charges->booked.count)
        return &charges->booked.all[at];
    at -= charges->booked.count;
    return at < charges->waiting.count ? &charges->waiting.all[at] : NULL;
}

/* The same, for those of PROBE_KIND or of CALL_KIND. `at` starts at 0. */
static inline const struct charge *charges_next(const struct charges *charges, uint64_t *at,
                                                uint32_t sort)
{
    const struct charge *charge;
    while ((charge = charges_at(charges, (*at)++)) && (charge->kind & PROBE_KIND) != sort)
        continue;
    return charge;
}

/* These are the hot path. They allocate nothing and need no lock. */

ALWAYS_INLINE struct charge *charges_append(struct charge_list *list, uint32_t kind, uint64_t owner)
{
    struct charge *charge = &list->all[list->count];
    SHARED_SET(charge->kind, kind);
    SHARED_SET(charge->owner, (uint32_t)owner);
    SHARED_SET(charge->calls, 0);
    SHARED_SET(charge->ticks, 0);
    SHARED_SET(charge->bytes, 0);
    SHARED_SET(charge->fastest, UINT64_MAX);
    SHARED_SET(charge->long_calls, 0);
    SHARED_SET(charge->long_ticks, 0);
    SHARED_ADD(list->count, 1);
    return charge;
}

ALWAYS_INLINE void charge_add_up(struct charge *into, const struct charge *from)
{
    SHARED_ADD(into->calls, from->calls);
    SHARED_ADD(into->ticks, from->ticks);
    SHARED_ADD(into->bytes, from->bytes);
    if (UNLIKELY(from->long_calls > 0)) {
        SHARED_ADD(into->long_calls, from->long_calls);
        SHARED_ADD(into->long_ticks, from->long_ticks);
    }
    if (UNLIKELY(from->fastest < into->fastest))
        SHARED_SET(into->fastest, from->fastest);
}

/* Among the last of the first `count` that wait at this depth. */
ALWAYS_INLINE struct charge *charges_find_waiting(struct charges *charges, uint64_t count,
                                                  uint64_t depth, uint32_t kind)
{
    for (; count > 0 && charges->waiting.all[count - 1].owner == depth; count--)
        if (charges->waiting.all[count - 1].kind == kind)
            return &charges->waiting.all[count - 1];
    return NULL;
}

/* Finds or adds the innermost frame's charge of this kind. NULL if there is no room. */
ALWAYS_INLINE struct charge *charges_try_waiting(struct charges *charges, uint64_t depth,
                                                 uint32_t kind)
{
    struct charge_list *waiting = &charges->waiting;
    uint32_t *hint = &charges->hints[charge_hint(kind)];
    if (*hint < waiting->count && waiting->all[*hint].kind == kind &&
        waiting->all[*hint].owner == depth)
        return &waiting->all[*hint];
    struct charge *charge = charges_find_waiting(charges, waiting->count, depth, kind);
    if (UNLIKELY(charge)) {
        *hint = (uint32_t)(charge - waiting->all);
        return charge;
    }
    *hint = (uint32_t)waiting->count;
    return LIKELY(waiting->count < waiting->capacity) ? charges_append(waiting, kind, depth) : NULL;
}

static inline uint32_t charge_hash(uint32_t slot, uint32_t kind)
{
    return (uint32_t)(scatter((uint64_t)kind << 16 | slot) >> 32);
}

ALWAYS_INLINE struct charge *charges_find_booked(struct charges *charges, uint32_t slot,
                                                 uint32_t kind)
{
    struct charge *all = charges->booked.all;
    for (uint32_t probe = 0, at;
         (at = index_next(&charges->index, charge_hash(slot, kind), &probe)) != NO_ITEM;)
        if (LIKELY(all[at].kind == kind && all[at].owner == slot))
            return &all[at];
    return NULL;
}

/* Books the innermost frame's charges, up to one of a kind that is new to the account. Gives
 * whether all were. */
ALWAYS_INLINE bool charges_try_book(struct charges *charges, uint64_t depth, uint32_t slot)
{
    struct charge_list *waiting = &charges->waiting;
    for (uint64_t count = waiting->count; count > 0 && waiting->all[count - 1].owner == depth;
         count--) {
        const struct charge *last = &waiting->all[count - 1];
        struct charge *booked = charges_find_booked(charges, slot, last->kind);
        if (UNLIKELY(!booked))
            return false;
        charge_add_up(booked, last);
        SHARED_SET(waiting->count, count - 1);
    }
    return true;
}

/* The rest need the stack's lock. The first three fail only without memory. */

struct charge *tbk_charges_waiting(struct charges *charges, uint64_t depth, uint32_t kind);
bool tbk_charges_book(struct charges *charges, uint64_t depth, uint32_t slot);

/* Adds another ledger's charge to a slot, or with NO_SLOT to the time outside frames. */
bool tbk_charges_add(struct charges *charges, uint32_t slot, const struct charge *charge);

/* Hands the innermost frame's charges to its parent, and gives whether there were any. */
bool tbk_charges_pass_up(struct charges *charges, uint64_t depth);

void tbk_charges_clear(struct charges *charges);

/* As tbk_ledger_clone and tbk_ledger_refresh. */
bool tbk_charges_clone(struct charges *copy, const struct charges *charges);
void tbk_charges_refresh(struct charges *copy, const struct charges *charges);

void tbk_charges_release(struct charges *charges);

#endif
