/* Sheets whose rows the ranks must agree on before they can be merged, such as windows of steps.
 *
 * A snapshot keeps such figures beside its sheets. Each rank proposes a plan, the proposals are
 * merged, and each rank then writes its sheets by the merged plan. */
#ifndef TBK_PROFILE_PLAN_H
#define TBK_PROFILE_PLAN_H

#include "base/buffer.h"
#include "profile/profile.h"

/* A feature's viewer may have one. */
struct planner {
    size_t plan_bytes; /* of doubles. All zeros is the proposal of a rank without figures */
    void (*proposes)(void *plan, const struct unplanned *figures, const struct profile *own);
    void (*merges)(void *into, const void *from); /* associative and commutative */
    void (*follows)(struct profile *own, const struct unplanned *figures, const void *plan);

    /* Turns the sheets of one rank's file into such figures again. */
    void (*takes_back)(struct profile *own);
};

/* The profile takes them over. */
static inline void profile_add_unplanned(struct profile *profile, struct unplanned *figures)
{
    figures->next = profile->unplanned;
    profile->unplanned = figures;
}

/* These work on the plans of all features together. */

void tbk_plan_propose(struct buffer *plan, const struct profile *own);
void tbk_plan_merge(void *into, const void *from);
void tbk_plan_follow(struct profile *own, const void *plan);
void tbk_plan_take_back(struct profile *own);

/* Follows the profile's own proposal. Like tbk_profile_finish, it returns NULL on failure. */
struct profile *tbk_plan_alone(struct profile *own);

#endif
