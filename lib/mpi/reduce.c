#include "mpi/reduce.h"

#include <timebook.h>

#include "profile/wire.h"

static void merge_figures(void *from, void *into, int *count, MPI_Datatype *type)
{
    (void)type;
    if (*count > 0)
        tbk_figures_merge(into, from);
}

static int status_of(const struct profile *profile)
{
    return profile && !profile->failed ? 0 : TBK_ERR_MEMORY;
}

/* Reduces in three collective calls if all ranks hold the same rows, and else finds out in one. */
static int reduce_if_same(const struct channel *channel, struct profile *profile, bool *same)
{
    struct buffer outline = {0}, figures = {0};
    int status = status_of(profile);
    if (status == 0) {
        tbk_outline_write(&outline, profile);
        tbk_figures_write(&figures, profile);
        figures.failed |= outline.failed;
    }
    uint64_t digest = tbk_hash(outline.data, outline.size);
    tbk_buffer_release(&outline);
    status = tbk_channel_reduce(channel, status, digest, same, &figures, merge_figures);
    if (status == 0 && *same && channel->rank == 0)
        tbk_figures_read(profile, figures.data);
    tbk_buffer_release(&figures);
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

int tbk_reduce_profile(const struct channel *channel, struct profile **profile, bool *widened)
{
    bool same;
    int status = reduce_if_same(channel, *profile, &same);
    *widened = status == 0 && !same && *profile;
    if (*widened) {
        status = widen_to_union(channel, profile);
        if (status == 0)
            status = reduce_if_same(channel, *profile, &same);
        if (status == 0 && !same)
            status = TBK_ERR_MPI; /* only ranks of different releases get here */
    }
    if (status == 0 && channel->rank == 0 && *profile) {
        (*profile)->run.local = false;
        *profile = tbk_profile_finish(*profile);
    }
    return status;
}
