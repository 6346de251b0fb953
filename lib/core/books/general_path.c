#include "core/books/general_path.h"

#include "core/books/frames.h"
#include "core/books/hot_path.h"
#include "core/os/clock.h"

ALWAYS_INLINE bool are_watchers_ready(const struct ledger *ledger, uint32_t depth, uint32_t slot)
{
    for (struct attachment *const *own = ledger->watchers; *own; own++)
        if (UNLIKELY(!(*own)->type->is_ready(*own, depth, slot)))
            return false;
    return true;
}

/* If some of the frame's charges find no room, the careful path closes it under the same name. */
ALWAYS_INLINE bool try_close(struct stack *stack, tbk_account account, uint64_t now)
{
    struct ledger *ledger = &stack->ledger;
    uint32_t depth = ledger->journal.depth, label;
    struct frame *frame = ledger_frame(ledger, depth);
    uint32_t opened_as = frame->state.opened_as & ~HAS_CHARGES;
    if (UNLIKELY(depth <= stack->floor || !try_label(stack, account, &label) ||
                 (opened_as != 0 && opened_as != label) ||
                 !are_watchers_ready(ledger, depth, tag_label(label))))
        return false;
    stack_begin_write(stack);
    ledger_settle(ledger);
    bool is_booked = !(frame->state.opened_as & HAS_CHARGES) ||
                     charges_try_book(&ledger->charges, depth, tag_label(label));
    if (LIKELY(is_booked)) {
        ledger->last_closed = (struct closed_frame){depth, tag_label(label), now - frame->start};
        for (struct attachment **own = ledger->watchers; *own; own++)
            (*own)->type->closes(
                *own, ledger, (struct closed_frame){depth, tag_label(label), now - frame->start});
        journal_close(&ledger->journal, frame, depth, label, now);
        journal_lower_depth(&ledger->journal);
    } else {
        SHARED_ADD(ledger->charges.writes, 1);
    }
    stack_end_write(stack);
    return is_booked;
}

ALWAYS_INLINE bool try_open(struct stack *stack, tbk_account account, uint64_t now,
                            const void *site)
{
    struct ledger *ledger = &stack->ledger;
    uint32_t depth = ledger->journal.depth + 1, label = 0;
    if (UNLIKELY(depth > TBK_MAX_DEPTH ||
                 (account != TBK_NONE && !try_label(stack, account, &label)) ||
                 !are_watchers_ready(ledger, depth, NO_SLOT)))
        return false;
    stack_begin_write(stack);
    bool has_room = try_make_room(ledger);
    if (LIKELY(has_room)) {
        SHARED_SET(ledger->journal.now, now);
        for (struct attachment **own = ledger->watchers; *own; own++)
            if ((*own)->type->opens)
                (*own)->type->opens(*own, depth);
        journal_open(&ledger->journal, label, now, site);
    }
    stack_end_write(stack);
    return has_room;
}

static int carefully(unsigned edges, tbk_account account, uint64_t ticks, const void *site,
                     bool has_read)
{
    if (has_read)
        return tbk_frames_after_reading(edges, account, ticks, site);
    return tbk_frames_edges(edges, account, ticks, site);
}

/* A busy thread must not run what features read, which may be the program's code. */
ALWAYS_INLINE int take_edges(unsigned edges, tbk_account account, uint64_t ticks, const void *site)
{
    struct stack *stack = tbk_thread_stack;
    bool reads = any_feature_reads();
    if (UNLIKELY(!stack_is_open(stack) || (reads && is_reentered())))
        return tbk_frames_edges(edges, account, ticks, site);
    if (reads)
        stack_read_features(stack);
    uint64_t now = ticks - stack->offset;
    if (UNLIKELY((reads && !stack_is_open(stack)) || steps_back(stack, now) || now >= stack->due ||
                 (edges & EDGE_STOP && !try_close(stack, account, now))))
        return carefully(edges, account, ticks, site, reads);
    account = edges & EDGE_STOP ? TBK_NONE : account;
    if (edges & EDGE_START && UNLIKELY(!try_open(stack, account, now, site)))
        return carefully(EDGE_START, account, ticks, site, reads);
    return 0;
}

int tbk_general_edges(unsigned edges, tbk_account account, uint64_t ticks, const void *site)
{
    return take_edges(edges, account, ticks, site);
}

int tbk_general_stop(tbk_account account, uint64_t ticks)
{
    return take_edges(EDGE_STOP, account, ticks, NULL);
}

int tbk_general_start_now(tbk_account account, const void *site)
{
    struct stack *stack = tbk_thread_stack;
    if (SHARED_GET(stack->mode) != MODE_HALTED)
        return take_edges(EDGE_START, account, clock_read(), site);
    stack->started_in_halt++;
    return 0;
}

int tbk_general_stop_now(tbk_account account)
{
    struct stack *stack = tbk_thread_stack;
    if (SHARED_GET(stack->mode) != MODE_HALTED || stack->started_in_halt == 0)
        return tbk_general_stop(account, clock_read());
    stack->started_in_halt--;
    return 0;
}

int tbk_general_lap_now(tbk_account account, const void *site)
{
    return tbk_general_edges(EDGE_STOP | EDGE_START, account, clock_read(), site);
}
