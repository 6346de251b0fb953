/* Series: the throughput of a repeated kernel. Any account has one, from its first sample. A series
 * belongs to the current book and pools all threads. Its unit, values and length of history may be
 * set before tbk_start_timing, and outlast tbk_reset. While timing is not on, nothing is added. */
#ifndef TIMEBOOK_SERIES_H
#define TIMEBOOK_SERIES_H

#include <stddef.h>
#include <timebook.h>

#ifdef __cplusplus
extern "C" {
#endif

/* tbk_stop, with its errors. If it closes a frame as this account, that frame's whole time and the
 * items are a sample. It leaves errno alone. */
TBK_API int tbk_stop_items(tbk_account account, uint64_t items);

/* Adds a sample that was measured elsewhere. It is no frame, and leaves the accounts' times alone.
 * Both times lie between 0 and 1e15; less than 1e-15 counts as none. */
TBK_API int tbk_add_sample(tbk_account account, uint64_t items, double seconds,
                           double device_seconds);

/* What the items are, such as "cells", in place of "items". 1 to 63 bytes, copied. */
TBK_API int tbk_set_unit(tbk_account account, const char *unit);

/* Speeds are items per second, over the samples that have both items and time. */
typedef enum {
    TBK_SERIES_SAMPLES,
    TBK_SERIES_ITEMS,
    TBK_SERIES_SECONDS,
    TBK_SERIES_DEVICE_SECONDS,
    TBK_SERIES_AVG_SPEED,    /* by host time */
    TBK_SERIES_MAX_SPEED,    /* of one sample */
    TBK_SERIES_DEVICE_SPEED, /* by device time */
    /* The rest need TBK_ALL_BINS, and go by device time where the work ran on a device. */
    TBK_SERIES_MIN_RANK_SPEED, /* a rank's items, over the time of its busiest thread */
    TBK_SERIES_MAX_RANK_SPEED,
    TBK_SERIES_JOB_SPEED /* all ranks' items, over the time of the busiest thread of any */
} tbk_series_figure;

/* Bin b holds the samples of 2^b to 2^(b+1) - 1 items, and bin 0 also those of none. */
#define TBK_BINS 64
#define TBK_ALL_BINS (-1)

/* One figure, from the profile that tbk_collected uses and with its errors. 0 without samples. */
TBK_API int tbk_series_statistic(tbk_account account, int bin, tbk_series_figure figure,
                                 double *out);

/* ---- Values of the program's own, such as a solver's iterations ---------------------------- */

#define TBK_MAX_VALUES 32

typedef enum {
    TBK_SUMMED,
    TBK_AVERAGED /* the sum, over the number of the series' samples */
} tbk_value_rule;

/* Name and unit have up to 63 bytes, and are copied; the unit may be NULL. Repeating a declaration
 * succeeds, and another one of that name gives TBK_ERR_CLASH. There is room for TBK_MAX_VALUES. */
TBK_API int tbk_declare_value(tbk_account account, const char *name, const char *unit,
                              tbk_value_rule rule);

/* Adds up to +-1e100 to a declared value. */
TBK_API int tbk_add_value(tbk_account account, const char *name, double amount);

/* The value by its rule, from the profile that tbk_collected uses and with its errors. 0 if that
 * has none of this name. */
TBK_API int tbk_value_statistic(tbk_account account, const char *name, double *out);

/* ---- History: this process's latest samples ------------------------------------------------ */

/* How many are kept, at 24 bytes each: 10,000 by default, and at most 100,000,000. */
TBK_API int tbk_set_history(tbk_account account, size_t samples);

/* Copies the latest *count samples, or as many as are kept, oldest first, and sets *count to their
 * number. Any array may be NULL. Different threads' samples come in runs, not strictly by time. */
TBK_API int tbk_read_history(tbk_account account, size_t *count, uint64_t *items, double *seconds,
                             double *device_seconds);

#ifdef TBK_DISABLE
TBK_API int tbk_stop_items(tbk_account account TBK_UNUSED_, uint64_t items TBK_UNUSED_)
{
    return 0;
}

TBK_API int tbk_add_sample(tbk_account account TBK_UNUSED_, uint64_t items TBK_UNUSED_,
                           double seconds TBK_UNUSED_, double device_seconds TBK_UNUSED_)
{
    return 0;
}

TBK_API int tbk_set_unit(tbk_account account TBK_UNUSED_, const char *unit TBK_UNUSED_)
{
    return 0;
}

TBK_API int tbk_series_statistic(tbk_account account TBK_UNUSED_, int bin TBK_UNUSED_,
                                 tbk_series_figure figure TBK_UNUSED_, double *out)
{
    if (out)
        *out = 0.0;
    return 0;
}

TBK_API int tbk_declare_value(tbk_account account TBK_UNUSED_, const char *name TBK_UNUSED_,
                              const char *unit TBK_UNUSED_, tbk_value_rule rule TBK_UNUSED_)
{
    return 0;
}

TBK_API int tbk_add_value(tbk_account account TBK_UNUSED_, const char *name TBK_UNUSED_,
                          double amount TBK_UNUSED_)
{
    return 0;
}

TBK_API int tbk_value_statistic(tbk_account account TBK_UNUSED_, const char *name TBK_UNUSED_,
                                double *out)
{
    if (out)
        *out = 0.0;
    return 0;
}

TBK_API int tbk_set_history(tbk_account account TBK_UNUSED_, size_t samples TBK_UNUSED_)
{
    return 0;
}

TBK_API int tbk_read_history(tbk_account account TBK_UNUSED_, size_t *count,
                             uint64_t *items TBK_UNUSED_, double *seconds TBK_UNUSED_,
                             double *device_seconds TBK_UNUSED_)
{
    if (count)
        *count = 0;
    return 0;
}
#endif

#ifdef __cplusplus
}
#endif

#endif
