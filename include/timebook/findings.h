/* The verdict as data: the causes of lost time that the report names. */
#ifndef TIMEBOOK_FINDINGS_H
#define TIMEBOOK_FINDINGS_H

#include <timebook.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A profile has no more than this. */
#define TBK_MAX_FINDINGS 64

/* A text that does not apply is empty, and such a rank or step is -1. */
typedef struct {
    double seconds; /* how much shorter the run would be without this cause */
    int64_t step;
    int rank;
    char kind[32]; /* such as "uneven work"; later releases may add kinds */
    char account[TBK_MAX_NAME + 1];
    char function[TBK_MAX_NAME + 1]; /* cut if it is longer */
} tbk_finding;

/* Copies the largest findings of the latest tbk_collect into `out`, up to `capacity` of them, and
 * sets `count` to the number copied. A healthy run has none. It chooses its profile as
 * tbk_collected does, so it returns TBK_ERR_NOT_ROOT on the ranks of a collect other than 0. On
 * error, `count` is 0. */
TBK_API int tbk_list_findings(tbk_finding *out, int capacity, int *count);

#ifdef TBK_DISABLE
TBK_API int tbk_list_findings(tbk_finding *out TBK_UNUSED_, int capacity TBK_UNUSED_, int *count)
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
