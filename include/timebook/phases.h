/* Statistics of single calls, per account and phase of the run. They begin with the first
 * tbk_set_phase or tbk_add_call, and cover all threads. Until then they cost nothing. */
#ifndef TIMEBOOK_PHASES_H
#define TIMEBOOK_PHASES_H

#include <timebook.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    TBK_PHASE_INIT,
    TBK_PHASE_BEGIN_RUN,
    TBK_PHASE_EVENT, /* the default */
    TBK_PHASE_END_RUN,
    TBK_PHASE_TERM,
    TBK_PHASE_TOTAL /* all of them pooled; it cannot be set */
} tbk_phase;

/* Time is inclusive, in seconds, and recursive calls are samples too. Memory is the change in
 * bytes, over the calls that have one. Deviations are the population's. */
typedef enum {
    TBK_PHASE_CALLS,
    TBK_PHASE_TIME_SUM,
    TBK_PHASE_TIME_MEAN,
    TBK_PHASE_TIME_STDDEV,
    TBK_PHASE_TIME_MIN,
    TBK_PHASE_TIME_MAX,
    TBK_PHASE_MEMORY_CALLS,
    TBK_PHASE_MEMORY_SUM,
    TBK_PHASE_MEMORY_MEAN,
    TBK_PHASE_MEMORY_STDDEV,
    TBK_PHASE_MEMORY_MIN,
    TBK_PHASE_MEMORY_MAX,
    TBK_PHASE_CORRELATION /* Pearson's, of time and memory; 0 where either does not vary */
} tbk_phase_figure;

/* Sets the book's phase, for all threads. A frame counts in the phase in which it stops. It may
 * come before tbk_start_timing, and outlasts tbk_reset. */
TBK_API int tbk_set_phase(tbk_phase phase);

/* Adds a call that was measured elsewhere, in the present phase. It is no frame, and leaves the
 * accounts' times alone. Seconds lie between 0 and 1e15, and `bytes` is its change in memory. While
 * timing is not on it adds nothing. */
TBK_API int tbk_add_call(tbk_account account, double seconds, int64_t bytes);

/* One figure, from the profile that tbk_collected uses and with its errors. 0 without samples. */
TBK_API int tbk_phase_statistic(tbk_account account, tbk_phase phase, tbk_phase_figure figure,
                                double *out);

/* The account's place in the tables of phases, from 1. Accounts without one, or with 0, follow by
 * their time. If ranks differ, the lowest place holds. */
TBK_API int tbk_set_order(tbk_account account, int place);

#ifdef TBK_DISABLE
TBK_API int tbk_set_phase(tbk_phase phase TBK_UNUSED_)
{
    return 0;
}

TBK_API int tbk_add_call(tbk_account account TBK_UNUSED_, double seconds TBK_UNUSED_,
                         int64_t bytes TBK_UNUSED_)
{
    return 0;
}

TBK_API int tbk_phase_statistic(tbk_account account TBK_UNUSED_, tbk_phase phase TBK_UNUSED_,
                                tbk_phase_figure figure TBK_UNUSED_, double *out)
{
    if (out)
        *out = 0.0;
    return 0;
}

TBK_API int tbk_set_order(tbk_account account TBK_UNUSED_, int place TBK_UNUSED_)
{
    return 0;
}
#endif

#ifdef __cplusplus
}
#endif

#endif
