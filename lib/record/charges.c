#include "record/charges.h"

#include <stdlib.h>

static bool reserve(struct charge_list *list, uint64_t capacity)
{
    if (capacity <= list->capacity)
        return true;
    struct charge *all = realloc(list->all, capacity * sizeof *all);
    if (!all)
        return false;
    list->all = all;
    list->capacity = capacity;
    return true;
}

static bool has_room(struct charge_list *list)
{
    return list->count < list->capacity || reserve(list, 2 * list->count + 16);
}

struct charge *tbk_charges_waiting(struct charges *charges, uint64_t depth, uint32_t kind)
{
    struct charge *charge = charges_find_waiting(charges, charges->waiting.count, depth, kind);
    return charge || !has_room(&charges->waiting) ? charge
                                                  : charges_append(&charges->waiting, kind, depth);
}

static struct charge *booked(struct charges *charges, uint32_t slot, uint32_t kind)
{
    struct charge *charge = charges_find_booked(charges, slot, kind);
    if (charge || !has_room(&charges->booked) ||
        !tbk_index_add(&charges->index, charge_hash(slot, kind), (uint32_t)charges->booked.count))
        return charge;
    return charges_append(&charges->booked, kind, slot);
}

bool tbk_charges_book(struct charges *charges, uint64_t depth, uint32_t slot)
{
    while (!charges_try_book(charges, depth, slot))
        if (!booked(charges, slot, charges->waiting.all[charges->waiting.count - 1].kind))
            return false;
    return true;
}

bool tbk_charges_add(struct charges *charges, uint32_t slot, const struct charge *charge)
{
    struct charge *sum = booked(charges, slot, charge->kind);
    if (sum)
        charge_add_up(sum, charge);
    return sum != NULL;
}

bool tbk_charges_pass_up(struct charges *charges, uint64_t depth)
{
    struct charge_list *waiting = &charges->waiting;
    uint64_t end = waiting->count, kept = end;
    while (kept > 0 && waiting->all[kept - 1].owner == depth)
        kept--;
    uint64_t first = kept;
    for (uint64_t at = first; at < end; at++) {
        struct charge *parents =
            charges_find_waiting(charges, first, depth - 1, waiting->all[at].kind);
        if (parents) {
            charge_add_up(parents, &waiting->all[at]);
        } else {
            waiting->all[kept] = waiting->all[at];
            waiting->all[kept++].owner--;
        }
    }
    waiting->count = kept;
    return first < end;
}

void tbk_charges_clear(struct charges *charges)
{
    charges->waiting.count = charges->booked.count = 0;
    tbk_index_release(&charges->index);
}

bool tbk_charges_clone(struct charges *copy, const struct charges *charges)
{
    if (!reserve(&copy->waiting, charges->waiting.capacity) ||
        !reserve(&copy->booked, charges->booked.count))
        return false;
    copy->booked.count = charges->booked.count;
    for (uint32_t at = 0; at < charges->booked.count; at++)
        if (!tbk_index_add(&copy->index,
                           charge_hash(charges->booked.all[at].owner, charges->booked.all[at].kind),
                           at))
            return false;
    return true;
}

void tbk_charges_refresh(struct charges *copy, const struct charges *charges)
{
    copy->waiting.count = SHARED_GET(charges->waiting.count);
    shared_copy(copy->waiting.all, charges->waiting.all,
                copy->waiting.count * sizeof(struct charge));
    shared_copy(copy->booked.all, charges->booked.all, copy->booked.count * sizeof(struct charge));
}

void tbk_charges_release(struct charges *charges)
{
    free(charges->waiting.all);
    free(charges->booked.all);
    tbk_index_release(&charges->index);
}
