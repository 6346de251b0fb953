#include "record/steps/tracker.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/environment.h"
#include "core/base/growth.h"
#include "core/books/book.h"
#include "core/calls/caller.h"
#include "core/os/clock.h"

/* ---- Frames ---- */

ALWAYS_INLINE bool is_ordinary(const struct tracker *tracker, uint32_t depth, uint32_t slot)
{
    const struct columns *columns = &tracker->columns;
    return slot < columns->slot_capacity && columns->slots[slot].column != 0 &&
           depth > columns->slots[slot].deepest && depth > tracker->open_at_last_end;
}

static bool is_ready(const struct attachment *own, uint32_t depth, uint32_t slot)
{
    const struct tracker *tracker = (const void *)own;
    return LIKELY(is_ordinary(tracker, depth, slot) &&
                  tracker->ledger->journal.now < tracker->next_cut) ||
           slot == NO_SLOT;
}

static uint32_t deepest_for(const struct tracker *tracker, tbk_account account)
{
    if (tracker->wanted)
        return strcmp(tbk_account_name(account), tracker->wanted) == 0 ? TBK_MAX_DEPTH : 0;
    return tracker->is_searching ? DEEPEST_CANDIDATE : 0;
}

static bool is_outermost(const struct ledger *ledger, struct closed_frame frame)
{
    for (uint32_t depth = 1; depth < frame.depth; depth++)
        if (frame_slot(ledger_frame(ledger, depth)) == frame.slot)
            return false;
    return true;
}

static void note_end(struct tracker *tracker, const struct ledger *ledger,
                     struct closed_frame frame)
{
    enum step_source source = tracker->wanted ? STEPS_OF_ACCOUNT : STEPS_OF_FOUND_ACCOUNT;
    if (frame.depth <= tracker->columns.slots[frame.slot].deepest &&
        tracker->pending_count < MOST_PENDING_ENDS && is_outermost(ledger, frame))
        tracker->pending[tracker->pending_count++] =
            (struct step_end){source, frame.slot, frame.depth};
}

/* A discarded frame's time stays with its parent. */
NEVER_INLINE bool close_carefully(struct tracker *tracker, struct ledger *ledger,
                                  struct closed_frame frame, struct totals totals)
{
    struct columns *columns = &tracker->columns;
    uint32_t column = columns->of_depth[frame.depth - 1];
    tracker->loops.failed |= !HOLDS(columns->slots, columns->slot_capacity, frame.slot);
    if (tracker->loops.failed)
        return false;
    if (frame.slot != NO_SLOT) {
        if (columns->slots[frame.slot].column == 0 && tracker->ledger)
            columns->slots[frame.slot].deepest = deepest_for(tracker, ledger->accounts[frame.slot]);
        column = columns_add(columns, ledger, frame.slot, totals);
        note_end(tracker, ledger, frame);
    } else {
        give_ticks_in_calls(ledger, frame.depth - 1, totals.mpi);
    }
    if (frame.depth <= tracker->open_at_last_end) {
        uint32_t own = columns->of_depth[frame.depth];
        tbk_loops_move_column(&tracker->loops, own, column,
                              ledger_frame(ledger, frame.depth)->start);
        columns->hot.totals[own] = (struct totals){0};
        tracker->open_at_last_end = frame.depth - 1;
    }
    return !tracker->loops.failed;
}

static bool closes(struct attachment *own, struct ledger *ledger, struct closed_frame frame)
{
    struct tracker *tracker = (void *)own;
    struct totals totals = {frame.ticks - ledger_frame(ledger, frame.depth)->nested,
                            take_ticks_in_calls(ledger, frame.depth)};
    if (UNLIKELY(!is_ordinary(tracker, frame.depth, frame.slot)))
        return close_carefully(tracker, ledger, frame, totals);
    columns_add(&tracker->columns, ledger, frame.slot, totals);
    return true;
}

/* ---- The ends of steps ---- */

static void update(struct tracker *tracker, const struct ledger *ledger)
{
    tbk_columns_update(&tracker->columns, ledger);
    tracker->open_at_last_end = ledger->journal.depth;
}

static void end_step(struct tracker *tracker, const struct ledger *ledger, struct step_end end)
{
    update(tracker, ledger);
    tbk_loops_end_step(&tracker->loops, &tracker->columns, ledger, end);
}

static void give_up_contexts(struct tracker *tracker)
{
    tbk_loops_drop_contexts(&tracker->loops);
    tbk_search_destroy(tracker->search);
    tracker->search = NULL;
}

static void cut_slice(struct tracker *tracker, const struct ledger *ledger)
{
    enum { RUN_PER_SLICE = 256 };
    for (uint32_t freed; (freed = tbk_columns_free_one(&tracker->columns));)
        tbk_loops_move_column(&tracker->loops, freed, COLUMN_OF_OTHERS, 0);
    end_step(tracker, ledger, (struct step_end){.source = STEPS_OF_TIME});
    if (tracker->search &&
        tbk_search_is_costly(tracker->search, tracker->loops.contexts.calls, ticks_so_far(ledger)))
        give_up_contexts(tracker);
    uint64_t slice = ticks_so_far(ledger) / RUN_PER_SLICE;
    tracker->next_cut = ledger->journal.now + slice + 1;
    tracker->early_cut = tracker->next_cut - slice / 2;
}

static struct moment moment_of(const struct ledger *ledger)
{
    const struct caller *caller = caller_of(ledger);
    return (struct moment){ticks_so_far(ledger), caller ? caller->ticks_in_calls : 0};
}

static bool can_enter(const struct tracker *tracker)
{
    return !tracker->loops.failed && !is_reentered() && book_is_timing(tbk_thread_stack->book);
}

static void see_visits(struct tracker *tracker, const struct ledger *ledger)
{
    update(tracker, ledger);
    tbk_loops_see_visits(&tracker->loops, &tracker->columns, ledger, moment_of(ledger));
}

/* Leaving the stack cuts a slice that is due. */
NEVER_INLINE void see_call_carefully(struct tracker *tracker, bool is_watched)
{
    if (!can_enter(tracker))
        return;
    KEEP_ERRNO;
    struct stack *stack = tbk_thread_stack;
    tbk_stack_enter(stack, tbk_clock_ticks());
    if (is_watched)
        see_visits(tracker, &stack->ledger);
    tbk_stack_leave(stack);
}

NEVER_INLINE void see_new_route(struct tracker *tracker, struct route_start start)
{
    if (!can_enter(tracker))
        return;
    KEEP_ERRNO;
    struct stack *stack = tbk_thread_stack;
    struct contexts *contexts = &tracker->loops.contexts;
    size_t count = tbk_search_read(tracker->search, start);
    tbk_stack_enter(stack, tbk_clock_ticks());
    if (contexts_are_crowded(contexts)) {
        tbk_loops_prune_contexts(&tracker->loops, &tracker->columns, &stack->ledger);
        tbk_routes_clear(&tracker->search->routes);
    }
    uint32_t leaf;
    tracker->loops.failed |= !tbk_search_add(tracker->search, contexts, start, count, &leaf);
    if (leaf != ROOT_CONTEXT && tbk_contexts_visit(contexts, leaf, moment_of(&stack->ledger)))
        see_visits(tracker, &stack->ledger);
    tbk_stack_leave(stack);
}

/* A trace must hear of each step as it ends. */
ALWAYS_INLINE bool try_note_visits(struct tracker *tracker, const struct ledger *ledger)
{
    return ledger->journal.depth == 0 && column_count(&tracker->columns) == FIRST_FREE_COLUMN &&
           !SHARED_GET(tbk_awake.of_steps) && stack_is_open(tbk_thread_stack) &&
           tbk_loops_try_note_visits(&tracker->loops, moment_of(ledger), ledger->resident);
}

static void call_ends(struct ledger *ledger, call_id id)
{
    struct tracker *tracker = tracker_of(ledger);
    bool is_watched = false;
    const struct stack_reader *reader = SHARED_GET(tbk_stack_reader);
    if (tracker->search && reader && !search_ignores(tracker->search, id)) {
        struct route_start start = {__builtin_frame_address(0),
                                    reader->hash_interpreted ? reader->hash_interpreted() : 0, id};
        const struct route *route = routes_find(&tracker->search->routes, start);
        if (UNLIKELY(!route))
            see_new_route(tracker, start);
        else if (route->context != ROOT_CONTEXT)
            is_watched =
                tbk_contexts_visit(&tracker->loops.contexts, route->context, moment_of(ledger)) &&
                !try_note_visits(tracker, ledger);
    }
    if (UNLIKELY(is_watched || ledger->journal.now >= tracker->next_cut))
        see_call_carefully(tracker, is_watched);
    __asm__ volatile(""); /* no tail call may take the frame at which routes start */
}

void tbk_tracker_catch_up(struct tracker *tracker, struct ledger *ledger)
{
    for (const struct step_end *end = tracker->pending;
         end < tracker->pending + tracker->pending_count; end++)
        if (tracker->columns.slots[end->id].deepest > 0)
            end_step(tracker, ledger, *end);
    tracker->pending_count = 0;
    if (tracker->loops.noted_count >= ENOUGH_NOTED_ENDS)
        tbk_loops_book_noted(&tracker->loops, &tracker->columns, ledger);
    if (ledger->journal.now >= tracker->early_cut)
        cut_slice(tracker, ledger);
    ledger->incomplete |= tracker->loops.failed;
}

void tbk_tracker_step(struct tracker *tracker, struct ledger *ledger)
{
    if (tracker->is_searching) {
        tbk_loops_drop_candidates(&tracker->loops, &tracker->columns);
        give_up_contexts(tracker);
    }
    tracker->is_searching = false;
    end_step(tracker, ledger, (struct step_end){.source = STEPS_OF_TBK_STEP});
}

void tbk_tracker_finish(struct tracker *tracker, const struct ledger *ledger)
{
    tbk_loops_book_noted(&tracker->loops, &tracker->columns, ledger);
    end_step(tracker, ledger, (struct step_end){.source = STEPS_OF_TIME});
}

/* ---- The attachment ---- */

static void clear(struct attachment *own, bool keeps_carried)
{
    (void)keeps_carried;
    struct tracker *tracker = (void *)own;
    tbk_loops_clear(&tracker->loops);
    if (tracker->search)
        tbk_search_restart(tracker->search);
    free(tracker->columns.slots);
    memset(&tracker->columns, 0, sizeof tracker->columns);
    tracker->next_cut = tracker->early_cut = tracker->open_at_last_end = tracker->pending_count = 0;
}

static void release(struct attachment *own)
{
    clear(own, false);
    tbk_search_destroy(((struct tracker *)own)->search);
}

static bool fill_clone(struct attachment *own_copy, const struct attachment *own)
{
    const struct tracker *tracker = (const void *)own;
    struct tracker *copy = (void *)own_copy;
    copy->open_at_last_end = tracker->open_at_last_end;
    copy->wanted = tracker->wanted;
    memcpy(copy->columns.of_depth, tracker->columns.of_depth, sizeof copy->columns.of_depth);
    return HOLDS(copy->columns.slots, copy->columns.slot_capacity,
                 tracker->columns.slot_capacity) &&
           tbk_loops_clone(&copy->loops, &tracker->loops);
}

static void refresh(struct attachment *own_copy, const struct attachment *own)
{
    const struct columns *columns = &((const struct tracker *)own)->columns;
    struct columns *copy = &((struct tracker *)own_copy)->columns;
    shared_copy(&copy->hot, &columns->hot, sizeof copy->hot);
    shared_copy(copy->slots, columns->slots, columns->slot_capacity * sizeof *copy->slots);
}

struct tracker *tbk_tracker_attach(struct ledger *ledger, const char *wanted, bool searches)
{
    static const struct attachment_type type = {.size = sizeof(struct tracker),
                                                .is_ready = is_ready,
                                                .closes = closes,
                                                .call_ends = call_ends,
                                                .clear = clear,
                                                .clone = fill_clone,
                                                .refresh = refresh,
                                                .release = release};
    struct tracker *tracker = calloc(1, sizeof *tracker);
    struct search *search = searches ? calloc(1, sizeof *search) : NULL;
    if (!tracker || (searches && !search) || !tbk_columns_catch_up(&tracker->columns, ledger)) {
        free(search);
        free(tracker);
        ledger->incomplete = true;
        return NULL;
    }
    tracker->attachment.type = &type;
    tracker->ledger = ledger;
    tracker->wanted = wanted;
    tracker->is_searching = searches;
    tracker->search = search;
    for (uint32_t slot = 1; slot < ledger->slots; slot++)
        tracker->columns.slots[slot].deepest = deepest_for(tracker, ledger->accounts[slot]);
    tbk_ledger_attach(ledger, FEATURE_steps, &tracker->attachment);
    return tracker;
}
