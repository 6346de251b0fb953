#include "record/steps/search.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/environment.h"
#include "core/books/edge_clock.h"
#include "core/calls/caller.h"
#include "sheets/mpi/sheets.h"

/* Unwinding a frame takes some 0.3 microseconds. After the first, this holds the cost to 0.5%. */
enum { FIRST_FRAMES = 1500000, FRAMES_PER_SECOND = 15000 };

/* Counting a call takes up to 50 ns, which this holds to 2%. The first are for a busy set-up. */
enum { FIRST_CALLS = 2000000, CALLS_PER_SECOND = 400000 };

const struct stack_reader *tbk_stack_reader;

void tbk_private_read_stacks_with(const struct stack_reader *reader)
{
    SHARED_SET(tbk_stack_reader, reader);
}

/* How often a loop polls is chance. */
static bool counts(call_id id)
{
    const char *function = function_name(call_function(id));
    return !mpi_is_poll(function) && strcmp(function, "MPI_Waitsome") != 0;
}

size_t tbk_search_read(struct search *search, struct route_start start)
{
    if (!counts(start.id)) {
        search->ignored[call_site(start.id) % IGNORED_KEPT] = start.id + 1;
        return 0;
    }
    size_t count = SHARED_GET(tbk_stack_reader)->read(start.stack, search->calls, MOST_OPEN_CALLS);
    search->frames += count;
    return count;
}

bool tbk_search_add(struct search *search, struct contexts *contexts, struct route_start start,
                    size_t count, uint32_t *leaf)
{
    bool is_whole = count > 0 && count < MOST_OPEN_CALLS;
    *leaf = is_whole ? tbk_contexts_add(contexts, start.id, search->calls, count) : ROOT_CONTEXT;
    return (*leaf != ROOT_CONTEXT || !is_whole || contexts->is_full) &&
           tbk_routes_add(&search->routes, start, search->calls, count, *leaf);
}

bool tbk_search_is_costly(const struct search *search, uint64_t calls, uint64_t ticks_so_far)
{
    if (search->frames <= FIRST_FRAMES && calls <= FIRST_CALLS)
        return false;
    IN_OWN_ENVIRONMENT;
    double seconds = tbk_private_clock_seconds(ticks_so_far);
    return (double)search->frames > FIRST_FRAMES + FRAMES_PER_SECOND * seconds ||
           (double)calls > FIRST_CALLS + CALLS_PER_SECOND * seconds;
}

void tbk_search_restart(struct search *search)
{
    tbk_routes_clear(&search->routes);
    search->frames = 0;
}

void tbk_search_destroy(struct search *search)
{
    if (search)
        tbk_routes_clear(&search->routes);
    free(search);
}
