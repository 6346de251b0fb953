#include "hang/mismatch.h"

#include <stdlib.h>

#include "hang/words.h"
#include "support/failure.h"

struct call {
    struct known_collective collective;
    const struct rank_state *rank;
    bool is_open;
};

struct calls {
    const struct call *first, *end;
};

static int order_of(double a, double b)
{
    return (a > b) - (a < b);
}

/* MPI_Bcast_c is MPI_Bcast with a longer count. */
static int order_of_functions(const char *a, const char *b)
{
    size_t lengths[2] = {strlen(a), strlen(b)};
    for (int i = 0; i < 2; i++)
        lengths[i] -=
            lengths[i] > 2 && strcmp((i == 0 ? a : b) + lengths[i] - 2, "_c") == 0 ? 2 : 0;
    return lengths[0] != lengths[1] ? order_of((double)lengths[0], (double)lengths[1])
                                    : memcmp(a, b, lengths[0]);
}

static int by_place(const struct known_collective *a, const struct known_collective *b)
{
    return a->communicator != b->communicator
               ? order_of((double)a->communicator, (double)b->communicator)
               : order_of(a->number, b->number);
}

static int by_content(const struct known_collective *a, const struct known_collective *b)
{
    int order = order_of_functions(a->function, b->function);
    return order != 0           ? order
           : a->root != b->root ? order_of(a->root, b->root)
                                : order_of(a->bytes, b->bytes);
}

static int by_all(const void *left, const void *right)
{
    const struct call *a = left, *b = right;
    int order = by_place(&a->collective, &b->collective);
    order = order != 0 ? order : by_content(&a->collective, &b->collective);
    return order != 0 ? order : order_of(a->rank->run->rank, b->rank->run->rank);
}

static bool is_open(const struct rank_state *rank, const struct known_collective *collective)
{
    for (uint32_t i = 0; i < rank->awaited_count && is_waiting(rank); i++)
        if (rank->awaited[i].kind == OPERATION_COLLECTIVE &&
            rank->awaited[i].communicator == collective->communicator &&
            rank->awaited[i].number == collective->number)
            return true;
    return false;
}

/* Threads that make communicators at the same time could give them each other's ids. */
static struct buffer sorted_calls(const struct ranks *ranks)
{
    struct buffer calls = {0};
    tbk_buffer_reserve(&calls, 1);
    for (const struct rank_state *rank = ranks->all; rank < ranks->all + ranks->count; rank++)
        for (uint32_t i = 0; i < rank->collective_count && !rank->has_other_threads; i++) {
            struct call call = {rank->collectives[i], rank, is_open(rank, &rank->collectives[i])};
            buffer_add(&calls, &call, sizeof call);
        }
    qsort(must(calls.failed ? NULL : calls.data), calls.size / sizeof(struct call),
          sizeof(struct call), by_all);
    return calls;
}

static struct calls alike_from(const struct call *first, const struct call *end,
                               int (*order)(const struct known_collective *,
                                            const struct known_collective *))
{
    struct calls calls = {first, first};
    while (calls.end < end && order(&first->collective, &calls.end->collective) == 0)
        calls.end++;
    return calls;
}

static bool differ(const struct known_collective *a, const struct known_collective *b)
{
    return order_of_functions(a->function, b->function) != 0 || a->root != b->root ||
           (a->bytes != b->bytes && a->bytes >= 0 && b->bytes >= 0);
}

static bool any_is_open(struct calls calls)
{
    for (const struct call *call = calls.first; call < calls.end; call++)
        if (call->is_open)
            return true;
    return false;
}

/* Of equally many, those with the lowest rank. */
static struct calls most_alike(struct calls place)
{
    struct calls most = {place.first, place.first};
    for (struct calls kind = most; kind.end < place.end;) {
        kind = alike_from(kind.end, place.end, by_content);
        ptrdiff_t lead = (kind.end - kind.first) - (most.end - most.first);
        if (lead > 0 || (lead == 0 && kind.first->rank < most.first->rank))
            most = kind;
    }
    return most;
}

static int say_callers(struct buffer *out, const struct ranks *ranks, struct calls calls)
{
    bool *marks = must(calloc(ranks->count, sizeof *marks));
    for (const struct call *call = calls.first; call < calls.end; call++)
        marks[call->rank - ranks->all] = true;
    int count = say_ranks(out, ranks, marks);
    free(marks);
    return count;
}

static void say_call(struct buffer *out, const struct known_collective *own,
                     const struct known_collective *other)
{
    buffer_text(out, own->function);
    if (order_of_functions(own->function, other->function) != 0)
        return;
    if (own->root != other->root)
        tbk_buffer_printf(out, " with root %.0f", own->root);
    else
        tbk_buffer_printf(out, " with %s bytes", tbk_format(FORMAT_COUNT, own->bytes).text);
}

static void say_mismatch(struct buffer *out, const struct ranks *ranks, struct calls place,
                         bool *odd_ones)
{
    enum { KINDS_LISTED = 3 };
    struct calls most = most_alike(place);
    const struct known_collective *usual = &most.first->collective;
    int kinds = 0, count = 0;
    for (struct calls kind = {place.first, place.first}; kind.end < place.end;) {
        kind = alike_from(kind.end, place.end, by_content);
        const struct known_collective *odd = &kind.first->collective;
        if (!differ(usual, odd))
            continue;
        for (const struct call *call = kind.first; call < kind.end; call++)
            odd_ones[call->rank - ranks->all] = true;
        if (kinds++ == 0) {
            count = say_callers(out, ranks, most);
            buffer_text(out, !most.first->is_open || !most.end[-1].is_open ? " called "
                             : count == 1                                  ? " is in "
                                                                           : " are in ");
            say_call(out, usual, odd);
            tbk_buffer_printf(out, ", collective %.0f on ", usual->number);
            say_communicator(out, most.first->rank, usual->communicator);
        }
        if (kinds > KINDS_LISTED)
            continue;
        buffer_text(out, kinds == 1 ? ", but " : ", and ");
        say_callers(out, ranks, kind);
        buffer_text(out, " called ");
        say_call(out, odd, usual);
        buffer_text(out, " there");
        say_source(out, odd->source);
    }
    buffer_text(out, kinds > KINDS_LISTED ? ", and more ranks differ." : ".");
    if (usual->source[0] != '\0')
        tbk_buffer_printf(out, " Rank %d's call is at %s.", most.first->rank->run->rank,
                          usual->source);
}

static bool is_mismatch(struct calls place)
{
    const struct known_collective *usual = &most_alike(place).first->collective;
    for (const struct call *call = place.first; call < place.end; call++)
        if (differ(usual, &call->collective))
            return true;
    return false;
}

bool find_mismatch(struct buffer *out, const struct ranks *ranks, bool must_be_open, bool *odd_ones)
{
    struct buffer sorted = sorted_calls(ranks);
    const struct call *first = (const void *)sorted.data,
                      *end = first + sorted.size / sizeof *first;
    struct calls earliest = {0}; /* on the communicator at hand */
    bool is_found = false;
    for (struct calls place = {first, first}; place.end < end && !is_found;) {
        place = alike_from(place.end, end, by_place);
        if (!is_mismatch(place))
            continue;
        if (!earliest.first ||
            earliest.first->collective.communicator != place.first->collective.communicator)
            earliest = place;
        is_found = !must_be_open || any_is_open(place);
    }
    if (is_found)
        say_mismatch(out, ranks, earliest, odd_ones);
    tbk_buffer_release(&sorted);
    return is_found;
}
