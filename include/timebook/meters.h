/* Meters: counters that are read at each frame's start and stop, and booked like time. They belong
 * to the process, may be switched on at any point, and stay on. Until then they cost nothing.
 * TIMEBOOK_METERS in the environment takes the same list as tbk_enable_meters. */
#ifndef TIMEBOOK_METERS_H
#define TIMEBOOK_METERS_H

#include <stddef.h>
#include <timebook.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TBK_MAX_METERS 32

/* Switches built-in meters on, from a list such as "memory,rusage".
 *   memory  the resident bytes of the whole process, whichever thread changed them
 *   rusage  the calling thread's utime, stime, minflt, majflt, inblock, oublock, nvcsw and nivcsw
 * A name with a capital or a colon, such as PAPI_TOT_INS, is an event of PAPI, counted per thread.
 * An unknown name, or an event that cannot be counted, gives TBK_ERR_ARGUMENT and shows in the
 * report; the others still take effect. */
TBK_API int tbk_enable_meters(const char *list);

typedef struct {
    size_t size;         /* sizeof(tbk_meter) */
    const char *heading; /* up to 63 bytes, like the unit; both are copied */
    const char *unit;    /* "s" and "B" are scaled in reports; NULL for a plain count */
    /* The counter's present value. Every thread that records calls it, at any time until the
     * process ends. It must not call timebook. It may take locks: timebook holds none meanwhile. */
    int64_t (*read)(void *context);
    void *context;
    double scale; /* units per count, from 1e-18 to 1e9; 0 for 1 */
} tbk_meter;

/* Adds a meter of the program's own. A heading that is taken or built in gives TBK_ERR_CLASH. There
 * is room for 23, less the events of PAPI. */
TBK_API int tbk_add_meter(const tbk_meter *meter);

/* Meters are numbered from 0, in the order in which they were switched on. NULL past the last. */
TBK_API const char *tbk_meter_heading(int meter);

/* The next two fill an element for each meter, in its unit, and zero the rest. */

/* The meters' present absolute values, for the calling thread, also when recording is off. */
TBK_API int tbk_meter_values(double values[TBK_MAX_METERS]);

/* The calling thread's figures for an account so far, with those of open frames that are named.
 * With libtimebook-openmp, the timing thread's include its workers' counts outside their frames. */
TBK_API int tbk_read_meters(tbk_account account, uint64_t *calls, double self[TBK_MAX_METERS],
                            double inclusive[TBK_MAX_METERS]);

#ifdef TBK_DISABLE
TBK_API int tbk_enable_meters(const char *list TBK_UNUSED_)
{
    return 0;
}

TBK_API int tbk_add_meter(const tbk_meter *meter TBK_UNUSED_)
{
    return 0;
}

TBK_API const char *tbk_meter_heading(int meter TBK_UNUSED_)
{
    return TBK_NULL_;
}

TBK_API int tbk_meter_values(double values[TBK_MAX_METERS])
{
    for (int meter = 0; values && meter < TBK_MAX_METERS; meter++)
        values[meter] = 0.0;
    return 0;
}

TBK_API int tbk_read_meters(tbk_account account TBK_UNUSED_, uint64_t *calls,
                            double self[TBK_MAX_METERS], double inclusive[TBK_MAX_METERS])
{
    if (calls)
        *calls = 0;
    return tbk_meter_values(self) + tbk_meter_values(inclusive);
}
#endif

#ifdef __cplusplus
}
#endif

#endif
