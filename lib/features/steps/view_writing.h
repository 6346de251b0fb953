/* From a rank's table of steps to its sheets, by the plan of all ranks. */
#ifndef TBK_STEPS_VIEW_WRITING_H
#define TBK_STEPS_VIEW_WRITING_H

#include "profile/profile.h"

/* For struct planner. */
void tbk_steps_follow(struct profile *own, const struct unplanned *figures, const void *plan);

#endif
