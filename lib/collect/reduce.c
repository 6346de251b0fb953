#include "collect/reduce.h"

#include <stdlib.h>
#include <timebook.h>

#include "collect/clocks.h"
#include "core/profile/plan.h"
#include "core/profile/wire.h"

static void merge_figures(void *from, void *into, int *count, MPI_Datatype *type)
{
    (void)type;
    if (*count > 0)
        tbk_figures_merge(into, from);
}

static void merge_plans(void *from, void *into, int *count, MPI_Datatype *type)
{
    (void)type;
    if (*count > 0)
        tbk_planner.merges(into, from);
}

/* Below all errors, so that they spread like one and cost a run without such needs nothing. */
enum { NEEDS_PLAN = -1000, NEEDS_CLOCKS = -1001 };

static int status_of(const struct profile *profile)
{
    return profile && !profile->failed ? 0 : TBK_ERR_MEMORY;
}

/* Fresh pages are a third of a collect's time, so modest buffers are kept for the next. So is the
 * profile of a rank other than 0: as the only one, it would go back to the system when freed. */
enum { MOST_KEPT_BYTES = 12 << 20 };

struct workspace {
    struct buffer figures, result;
    struct profile *sent;
};

static struct workspace *spare_workspace;

static struct workspace *take_workspace(void)
{
    struct workspace *workspace = __atomic_exchange_n(&spare_workspace, NULL, __ATOMIC_ACQ_REL);
    return workspace ? workspace : calloc(1, sizeof *workspace);
}

static void return_workspace(struct workspace *workspace, int status)
{
    if (workspace && status == 0 &&
        workspace->figures.capacity + workspace->result.capacity <= MOST_KEPT_BYTES) {
        workspace->figures.size = 0;
        workspace = __atomic_exchange_n(&spare_workspace, workspace, __ATOMIC_ACQ_REL);
    }
    if (workspace) {
        tbk_buffer_release(&workspace->figures);
        tbk_buffer_release(&workspace->result);
        tbk_profile_destroy(workspace->sent);
        free(workspace);
    }
}

static void keep_sent(struct profile *profile)
{
    struct workspace *workspace = __atomic_exchange_n(&spare_workspace, NULL, __ATOMIC_ACQ_REL);
    tbk_profile_destroy(workspace ? workspace->sent : profile);
    if (workspace)
        workspace->sent = profile;
    return_workspace(workspace, 0);
}

/* Reduces in three collective calls if all ranks hold the same rows, and else finds out in one. */
static int reduce_if_same(const struct channel *channel, struct profile *profile, bool needs_clocks,
                          bool *same)
{
    struct workspace *taken = take_workspace(), none = {.figures.failed = true},
                     *workspace = taken ? taken : &none;
    struct buffer outline = {0};
    int status = needs_clocks                             ? NEEDS_CLOCKS
                 : profile && tbk_planner.awaits(profile) ? NEEDS_PLAN
                                                          : status_of(profile);
    if (status == 0) {
        tbk_outline_write(&outline, profile);
        tbk_figures_write(&workspace->figures, profile);
        workspace->figures.failed |= outline.failed;
    }
    uint64_t digest = tbk_hash(outline.data, outline.size);
    tbk_buffer_release(&outline);
    status = tbk_channel_reduce(channel, status, digest, same, &workspace->figures,
                                &workspace->result, merge_figures);
    if (status == 0 && *same && channel->rank == 0)
        tbk_figures_read(profile, workspace->result.data);
    return_workspace(taken, status <= NEEDS_PLAN ? 0 : status);
    return status;
}

static struct profile *empty_like(const struct profile *own)
{
    struct profile *profile = tbk_profile_create();
    if (profile)
        profile->run = own->run;
    return profile;
}

/* Up a binomial tree, so that rank 0 ends with the outline of all rows, in order of rank. */
static int gather_outlines(const struct channel *channel, const struct profile *own,
                           struct buffer *outline)
{
    struct profile *rows = empty_like(own);
    if (rows)
        tbk_profile_merge(rows, own);
    int status = status_of(rows);
    int64_t step = 1;
    for (; step < channel->size && !(channel->rank & step); step *= 2) {
        if (channel->rank + step >= channel->size)
            continue;
        status = tbk_channel_receive(channel, channel->rank + (int)step, status, outline);
        if (status == 0) {
            tbk_outline_merge(rows, outline);
            status = status_of(rows);
        }
    }
    outline->size = 0;
    if (status == 0)
        tbk_outline_write(outline, rows);
    tbk_profile_destroy(rows);
    if (channel->rank == 0)
        return status;
    return tbk_channel_send(channel, channel->rank - (int)step, status, outline);
}

/* Replaces the profile by one that has every rank's rows, or by NULL without memory. */
static int widen_to_union(const struct channel *channel, struct profile **profile)
{
    struct buffer outline = {0};
    int status =
        tbk_channel_broadcast(channel, gather_outlines(channel, *profile, &outline), &outline);
    if (status == 0) {
        struct profile *widened = empty_like(*profile);
        if (widened) {
            tbk_outline_merge(widened, &outline);
            tbk_profile_merge(widened, *profile);
        }
        tbk_profile_destroy(*profile);
        *profile = widened;
    }
    tbk_buffer_release(&outline);
    return status;
}

static int follow_common_plan(const struct channel *channel, struct profile *profile)
{
    struct buffer proposal = {0}, plan = {0};
    bool same;
    tbk_plan_propose(&proposal, profile);
    int status =
        tbk_channel_reduce(channel, status_of(profile), 0, &same, &proposal, &plan, merge_plans);
    if (status == 0)
        status = same ? tbk_channel_broadcast(channel, 0, &plan) : TBK_ERR_MPI;
    if (status == 0 && profile)
        tbk_plan_follow(profile, plan.data);
    tbk_buffer_release(&proposal);
    tbk_buffer_release(&plan);
    return status;
}

int tbk_reduce_profile(const struct channel *channel, struct profile **profile, bool *widened)
{
    bool same;
    int status = reduce_if_same(channel, *profile, tbk_clocks_want_comparing(channel), &same);
    if (status == NEEDS_CLOCKS) {
        tbk_clocks_compare(channel);
        status = reduce_if_same(channel, *profile, false, &same);
    }
    if (status == NEEDS_PLAN && (status = follow_common_plan(channel, *profile)) == 0)
        status = reduce_if_same(channel, *profile, false, &same);
    *widened = status == 0 && !same && *profile;
    if (*widened) {
        status = widen_to_union(channel, profile);
        if (status == 0)
            status = reduce_if_same(channel, *profile, false, &same);
        if (status == 0 && !same)
            status = TBK_ERR_MPI; /* only ranks of different releases get here */
    }
    if (status == 0 && channel->rank == 0 && *profile) {
        (*profile)->run.local = false;
        *profile = tbk_profile_finish(*profile);
    } else {
        keep_sent(*profile);
        *profile = NULL;
    }
    return status;
}
