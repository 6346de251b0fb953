#include "profile/plan.h"

#include "profile/viewer.h"

/* Runs the statement for each `planner`, whose plan lies at `offset`. */
#define EACH_PLANNER(statement)                                           \
    size_t offset = 0;                                                    \
    for (const struct viewer *const *each = tbk_viewers; *each; each++) { \
        const struct planner *planner = (*each)->planner;                 \
        if (planner) {                                                    \
            statement;                                                    \
            offset += planner->plan_bytes;                                \
        }                                                                 \
    }

static const struct unplanned *figures_of(const struct profile *own, const struct planner *planner)
{
    const struct unplanned *figures = own ? own->unplanned : NULL;
    while (figures && figures->planner != planner)
        figures = figures->next;
    return figures;
}

static void propose(struct buffer *plan, const struct profile *own, const struct planner *planner)
{
    void *room = buffer_extend(plan, planner->plan_bytes);
    if (room)
        memset(room, 0, planner->plan_bytes);
    if (room && figures_of(own, planner))
        planner->proposes(room, figures_of(own, planner), own);
}

void tbk_plan_propose(struct buffer *plan, const struct profile *own)
{
    for (const struct viewer *const *each = tbk_viewers; *each; each++)
        if ((*each)->planner)
            propose(plan, own, (*each)->planner);
}

void tbk_plan_merge(void *into, const void *from)
{
    EACH_PLANNER(planner->merges((char *)into + offset, (const char *)from + offset))
}

void tbk_plan_follow(struct profile *own, const void *plan)
{
    EACH_PLANNER(if (figures_of(own, planner))
                     planner->follows(own, figures_of(own, planner), (const char *)plan + offset))
    tbk_profile_drop_unplanned(own);
}

void tbk_plan_take_back(struct profile *own)
{
    for (const struct viewer *const *each = tbk_viewers; *each; each++)
        if ((*each)->planner)
            (*each)->planner->takes_back(own);
}

struct profile *tbk_plan_alone(struct profile *own)
{
    if (!own || !own->unplanned)
        return own;
    struct buffer plan = {0};
    tbk_plan_propose(&plan, own);
    own->failed |= plan.failed;
    if (!plan.failed)
        tbk_plan_follow(own, plan.data);
    tbk_buffer_release(&plan);
    return tbk_profile_finish(own);
}
