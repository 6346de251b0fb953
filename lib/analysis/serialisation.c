#include "analysis/serialisation.h"

#include "analysis/losses.h"
#include "features/mpi_time/sheets.h"
#include "features/steps/view_figures.h"
#include "profile/core_sheets.h"

/* On a network of no cost, a step takes at least the work of its slowest rank. Waiting within a
 * step, as when ranks take turns, shows only in the lengths of their calls. */
bool tbk_split_communication(const struct profile *profile, struct communication *parts)
{
    double by_step;
    if (!tbk_step_imbalance(profile, WHOLE_NAME, &by_step))
        return false;
    const struct sheet *work = profile_sheet_of(profile, &tbk_work_schema);
    uint32_t whole = tbk_whole_work_row(profile);
    struct losses losses = tbk_losses(profile);
    double most_work = fmin(losses.span, sheet_spread(work, whole, WORK_WORK)->max);
    double ideal =
        sheet_average(work, whole, WORK_WORK) + fmax(by_step, losses.uneven + losses.moving);
    ideal = fmax(most_work, fmin(losses.span, ideal));
    *parts = (struct communication){ideal > 0 ? most_work / ideal : 1, ideal / losses.span};
    return true;
}
