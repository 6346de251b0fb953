/* Learning the routes and contexts of MPI calls, at a bounded cost. It is the owner's alone. */
#ifndef TBK_STEPS_SEARCH_H
#define TBK_STEPS_SEARCH_H

#include "record/steps/contexts.h"
#include "record/steps/routes.h"

enum { IGNORED_KEPT = 16 };

/* All zeros is empty. */
struct search {
    call_id ignored[IGNORED_KEPT]; /* by site: calls that do not count, each plus 1 */
    struct routes routes;
    uint64_t frames; /* that have been unwound */
    struct open_return calls[MOST_OPEN_CALLS];
};

ALWAYS_INLINE bool search_ignores(const struct search *search, call_id id)
{
    return search->ignored[call_site(id) % IGNORED_KEPT] == id + 1;
}

/* NULL until libtimebook-pmpi has seen MPI. */
extern const struct stack_reader *tbk_stack_reader;

/* For a new route: the first unwinds the stack with no lock held, and returns the `count` for the
 * second. That one needs the stack's lock, and returns false without memory. The leaf is
 * ROOT_CONTEXT for a call that does not count. */
size_t tbk_search_read(struct search *search, struct route_start start);
bool tbk_search_add(struct search *search, struct contexts *contexts, struct route_start start,
                    size_t count, uint32_t *leaf);

/* Whether the calls that were counted are too dense, or new routes keep coming, as with frames
 * whose size is never the same. */
bool tbk_search_is_costly(const struct search *search, uint64_t calls, uint64_t ticks_so_far);

void tbk_search_restart(struct search *search);
void tbk_search_destroy(struct search *search);

#endif
