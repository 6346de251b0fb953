/* Steps: the turns of a simulation's main loop. Figures that are kept by step show when a run
 * slowed down, and imbalance that moves between ranks. They need no communication until the
 * collect. */
#ifndef TIMEBOOK_STEPS_H
#define TIMEBOOK_STEPS_H

#include <timebook.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Ends a step of the timing thread. Steps are counted from 0, and step 0 begins with timing or at
 * the last tbk_reset. Frames may be open. Every rank should call it equally often.
 * On another thread or in a coroutine it returns TBK_ERR_STATE. While timing is off it does
 * nothing. */
TBK_API int tbk_step(void);

typedef enum {
    TBK_STEP_SECONDS, /* the account's self time; for TBK_WHOLE, the step's length */
    TBK_STEP_WORK,    /* the part of that outside MPI calls */
    TBK_STEP_MPI      /* the part inside them */
} tbk_step_figure;

/* A figure of this rank's last step, for the timing thread. The step was ended by tbk_step, or by
 * the account of TIMEBOOK_STEP. A frame that is still unnamed counts only in TBK_WHOLE.
 *
 * On error, `out` is 0. TBK_ERR_STATE means that no step has ended, or that work and MPI time are
 * not known, without libtimebook-pmpi. TBK_ERR_LIMIT means that the account is not among those that
 * are kept by step. */
TBK_API int tbk_read_step(tbk_account account, tbk_step_figure figure, double *out);

#ifdef TBK_DISABLE
TBK_API int tbk_step(void)
{
    return 0;
}

TBK_API int tbk_read_step(tbk_account account TBK_UNUSED_, tbk_step_figure figure TBK_UNUSED_,
                          double *out)
{
    if (out)
        *out = 0.0;
    return 0;
}
#endif

#ifdef __cplusplus
}
#endif

#endif
