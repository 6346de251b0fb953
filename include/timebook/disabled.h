/* What the calls of <timebook.h> become under -DTBK_DISABLE. Include <timebook.h>, not this. */
#ifndef TIMEBOOK_DISABLED_H
#define TIMEBOOK_DISABLED_H

#include <time.h>

#define TBK_UNUSED_ __attribute__((unused))

/* A handle that is never used, and not NULL, which would mean failure. */
#ifdef __cplusplus
#define TBK_HANDLE_(type) reinterpret_cast<type *>(sizeof(void *))
#define TBK_NULL_ nullptr
#else
#define TBK_HANDLE_(type) ((type *)sizeof(void *))
#define TBK_NULL_ NULL
#endif

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC diagnostic push
#ifdef __cplusplus
#pragma GCC diagnostic ignored "-Wold-style-cast"
#endif
#ifdef CLOCK_MONOTONIC
TBK_API double tbk_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
#else
/* Strict ISO C hides the POSIX clocks, so this reaches Linux's by its symbol and number. */
extern int tbk_clock_gettime_(int clock, long *seconds_and_nanoseconds) __asm__("clock_gettime");

TBK_API double tbk_now(void)
{
    long now[2];
    tbk_clock_gettime_(1, now);
    return (double)now[0] + 1e-9 * (double)now[1];
}
#endif
#pragma GCC diagnostic pop

TBK_API int tbk_collected(tbk_account account TBK_UNUSED_, tbk_figure figure TBK_UNUSED_,
                          tbk_spread *out)
{
    const tbk_spread nothing = {0.0, 0.0, 0.0, 0.0, 0.0, 0, 0, 0};
    if (out)
        *out = nothing;
    return 0;
}

TBK_API const char *tbk_strerror(int code TBK_UNUSED_)
{
    return "timebook is disabled";
}

TBK_API int tbk_declare(tbk_account account TBK_UNUSED_, const char *name TBK_UNUSED_)
{
    return 0;
}

TBK_API tbk_account tbk_account_named(const char *name TBK_UNUSED_)
{
    return 16384; /* not TBK_NONE, which would mean failure */
}

TBK_API const char *tbk_account_name(tbk_account account TBK_UNUSED_)
{
    return "";
}

TBK_API tbk_account tbk_account_after(tbk_account account TBK_UNUSED_)
{
    return TBK_NONE;
}

TBK_API int tbk_start_timing(void)
{
    return 0;
}

TBK_API int tbk_stop_timing(void)
{
    return 0;
}

TBK_API int tbk_reset(void)
{
    return 0;
}

TBK_API int tbk_set_clock(uint64_t (*now)(void) TBK_UNUSED_, double ticks_per_second TBK_UNUSED_)
{
    return 0;
}

TBK_API int tbk_set_label(const char *name TBK_UNUSED_, const char *value TBK_UNUSED_)
{
    return 0;
}

TBK_API int tbk_start(void)
{
    return 0;
}

TBK_API int tbk_start_as(tbk_account account TBK_UNUSED_)
{
    return 0;
}

TBK_API int tbk_stop(tbk_account account TBK_UNUSED_)
{
    return 0;
}

TBK_API int tbk_start_named(const char *name TBK_UNUSED_)
{
    return 0;
}

TBK_API int tbk_stop_named(const char *name TBK_UNUSED_)
{
    return 0;
}

TBK_API int tbk_lap(tbk_account account TBK_UNUSED_)
{
    return 0;
}

TBK_API tbk_account tbk_scope_open(tbk_account account TBK_UNUSED_)
{
    return TBK_NONE;
}

TBK_API double tbk_read(tbk_account account TBK_UNUSED_, tbk_figure figure TBK_UNUSED_)
{
    return 0.0;
}

TBK_API double tbk_read_sum(tbk_account first TBK_UNUSED_, tbk_account last TBK_UNUSED_,
                            tbk_figure figure TBK_UNUSED_)
{
    return 0.0;
}

TBK_API int tbk_print(FILE *out TBK_UNUSED_)
{
    return 0;
}

TBK_API int tbk_save(const char *path TBK_UNUSED_)
{
    return 0;
}

TBK_API int tbk_save_local(const char *path TBK_UNUSED_)
{
    return 0;
}

TBK_API int tbk_print_local(FILE *out TBK_UNUSED_)
{
    return 0;
}

#ifdef __cplusplus
}
#endif

#endif
