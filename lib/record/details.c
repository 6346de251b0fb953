#include "record/details.h"

#include <stdlib.h>
#include <string.h>

#include "record/growth.h"

/* Frames that started before the details did are all zeros, as the counts were then. */
static struct frame_details *frame_at(struct details *details, uint64_t depth)
{
    return HOLDS(details->frames, details->frame_capacity, depth) ? &details->frames[depth] : NULL;
}

struct account_details *tbk_details_of(struct details *details, uint32_t slot)
{
    // NOLINTNEXTLINE(bugprone-sizeof-expression): it is an array of pointers
    if (!HOLDS(details->accounts, details->account_capacity, slot))
        return NULL;
    if (UNLIKELY(!details->accounts[slot]))
        details->accounts[slot] = calloc(1, sizeof **details->accounts);
    return details->accounts[slot];
}

struct phase_moments *tbk_details_phases(struct details *details, uint32_t slot)
{
    struct account_details *account = tbk_details_of(details, slot);
    if (account && !account->phases)
        account->phases = calloc(1, sizeof *account->phases);
    return account ? account->phases : NULL;
}

bool tbk_details_open(struct details *details, uint64_t depth)
{
    struct frame_details *frame = frame_at(details, depth);
    if (!frame)
        return false;
    frame->serial = ++details->serial;
    frame->meters = details->meters;
    frame->earlier_memory = 0;
    for (uint32_t meter = 0, meters = details->meters; meter < meters; meter++) {
        frame->start[meter] = details->now[meter];
        frame->nested[meter] = 0;
    }
    return true;
}

static void drop_marks_of_closed_frames(const struct details *details,
                                        struct account_details *account, uint64_t depth)
{
    for (; account->mark_count > 0; account->mark_count--) {
        const struct mark *mark = &account->marks[account->mark_count - 1];
        if (mark->depth <= depth && details->frames[mark->depth].serial == mark->serial)
            return;
    }
}

/* For the open frames around this depth that have not had a frame of the account inside them. */
static bool mark_for_callers(const struct details *details, struct account_details *account,
                             uint64_t depth)
{
    uint64_t first = depth;
    while (first > 1 && details->frames[first - 1].serial >= account->last_stop)
        first--;
    if (first == depth)
        return true;
    if (!HOLDS(account->marks, account->mark_capacity, account->mark_count))
        return false;
    struct mark *mark = &account->marks[account->mark_count++];
    mark->depth = first;
    mark->serial = details->frames[first].serial;
    memcpy(mark->inclusive, account->inclusive, sizeof mark->inclusive);
    return true;
}

static bool book_meters(struct details *details, uint64_t depth, uint32_t slot)
{
    struct account_details *account = tbk_details_of(details, slot);
    if (!account)
        return false;
    struct frame_details *frame = &details->frames[depth], *parent = frame - 1;
    drop_marks_of_closed_frames(details, account, depth);
    bool recursed = account->last_stop > frame->serial && account->mark_count > 0;
    const uint64_t *before =
        recursed ? account->marks[account->mark_count - 1].inclusive : account->inclusive;
    bool marked = recursed || mark_for_callers(details, account, depth);
    for (uint32_t meter = 0, meters = details->meters; meter < meters; meter++) {
        uint64_t change = details->now[meter] - frame->start[meter];
        parent->nested[meter] += change;
        account->self[meter] += change - frame->nested[meter];
        account->inclusive[meter] = before[meter] + change;
    }
    account->last_stop = ++details->serial;
    return marked;
}

/* Only a frame that started with the meter on has a change in memory. */
static bool has_memory(const struct details *details, const struct frame_details *frame)
{
    return details->memory_meter < frame->meters;
}

static uint64_t memory_so_far(const struct details *details, const struct frame_details *frame)
{
    return frame->earlier_memory + details->now[details->memory_meter] -
           frame->start[details->memory_meter];
}

static bool sample_call(struct details *details, const struct frame_details *frame, uint32_t slot,
                        uint64_t ticks)
{
    struct phase_moments *phases = tbk_details_phases(details, slot);
    if (!phases)
        return false;
    double time = (double)ticks;
    moments_add(&phases->frames[details->phase].time, time);
    if (has_memory(details, frame))
        call_moments_pair(&phases->frames[details->phase], time,
                          (double)(int64_t)memory_so_far(details, frame));
    return true;
}

bool tbk_details_close(struct details *details, uint64_t depth, uint32_t slot, uint64_t ticks)
{
    struct frame_details *frame = frame_at(details, depth);
    if (!frame)
        return false;
    if (slot != 0)
        return (details->meters == 0 || book_meters(details, depth, slot)) &&
               (details->phase == NO_PHASE || sample_call(details, frame, slot, ticks));
    for (uint32_t meter = 0; meter < details->meters; meter++)
        frame[-1].nested[meter] += frame->nested[meter];
    return true;
}

bool tbk_details_add_account(struct details *details, uint32_t slot,
                             const struct account_details *other)
{
    struct account_details *account = tbk_details_of(details, slot);
    if (!account || (other->phases && !tbk_details_phases(details, slot)))
        return false;
    for (uint32_t meter = 0; meter < TBK_MAX_METERS; meter++) {
        account->self[meter] += other->self[meter];
        account->inclusive[meter] += other->inclusive[meter];
    }
    for (int phase = 0; other->phases && phase < PHASES; phase++) {
        tbk_call_moments_merge(&account->phases->frames[phase], &other->phases->frames[phase]);
        tbk_call_moments_merge(&account->phases->added[phase], &other->phases->added[phase]);
    }
    return true;
}

uint64_t tbk_details_whole(const struct details *details, uint32_t meter)
{
    return details->now[meter];
}

uint64_t tbk_details_outside(const struct details *details, uint32_t meter)
{
    return details->now[meter] - (details->frames ? details->frames[0].nested[meter] : 0);
}

bool tbk_details_add_run(struct details *details, const struct details *other)
{
    if (other->meters == 0)
        return true;
    struct frame_details *run = frame_at(details, 0);
    for (uint32_t meter = 0; run && meter < other->meters; meter++) {
        details->now[meter] += other->now[meter];
        run->nested[meter] += other->now[meter] - tbk_details_outside(other, meter);
    }
    details->meters = other->meters > details->meters ? other->meters : details->meters;
    return run != NULL;
}

bool tbk_details_carry(struct details *details, uint64_t depth)
{
    struct frame_details *frame = frame_at(details, depth);
    if (frame)
        frame->earlier_memory = has_memory(details, frame) ? memory_so_far(details, frame) : 0;
    return frame != NULL;
}

static void release_accounts(struct details *details)
{
    for (uint32_t slot = 0; slot < details->account_capacity; slot++) {
        if (details->accounts[slot]) {
            free(details->accounts[slot]->marks);
            free(details->accounts[slot]->phases);
            free(details->accounts[slot]);
        }
    }
    free((void *)details->accounts);
    details->accounts = NULL;
    details->account_capacity = 0;
}

void tbk_details_clear(struct details *details, bool keep_carried)
{
    release_accounts(details);
    memset(details->now, 0, sizeof details->now);
    for (struct frame_details *frame = details->frames;
         frame && frame < details->frames + details->frame_capacity; frame++) {
        memset(frame->start, 0, sizeof frame->start);
        memset(frame->nested, 0, sizeof frame->nested);
        if (!keep_carried)
            frame->earlier_memory = 0;
    }
}

static bool clone_account(struct details *copy, uint32_t slot,
                          const struct account_details *account)
{
    if (!tbk_details_add_account(copy, slot, account))
        return false;
    struct account_details *clone = copy->accounts[slot];
    clone->last_stop = account->last_stop;
    for (; clone->mark_count < account->mark_count; clone->mark_count++) {
        if (!HOLDS(clone->marks, clone->mark_capacity, clone->mark_count))
            return false;
        clone->marks[clone->mark_count] = account->marks[clone->mark_count];
    }
    return true;
}

bool tbk_details_clone(struct details *copy, const struct details *details)
{
    *copy = *details;
    copy->frames = NULL;
    copy->accounts = NULL;
    copy->frame_capacity = copy->account_capacity = 0;
    for (uint32_t depth = details->frame_capacity; depth-- > 0;) {
        if (!frame_at(copy, depth))
            return false;
        copy->frames[depth] = details->frames[depth];
    }
    for (uint32_t slot = details->account_capacity; slot-- > 0;)
        if (details->accounts[slot] && !clone_account(copy, slot, details->accounts[slot]))
            return false;
    return true;
}

void tbk_details_release(struct details *details)
{
    release_accounts(details);
    free(details->frames);
}
