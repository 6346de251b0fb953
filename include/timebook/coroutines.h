/* Frames for user-level threads: ucontext, Argobots, task runtimes. Each coroutine has a stack of
 * frames, and only the one that a thread is running gains time and meter counts. Its figures count
 * as that thread's. Call a switch just before the runtime's own. */
#ifndef TIMEBOOK_COROUTINES_H
#define TIMEBOOK_COROUTINES_H

#include <timebook.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tbk_coroutine tbk_coroutine;

/* A suspended coroutine, in the current book. NULL without memory. */
TBK_API tbk_coroutine *tbk_coroutine_create(void);

/* Its figures stay, and frames that it left open are missed stops. Gives TBK_ERR_STATE while a
 * thread runs it. NULL is accepted. */
TBK_API int tbk_coroutine_destroy(tbk_coroutine *coroutine);

/* Suspends what this thread is running, and runs the coroutine; with NULL, the thread's own stack.
 * It may have last run on another thread. Gives TBK_ERR_STATE if another is running it, and
 * TBK_ERR_ARGUMENT if its book is not current. */
TBK_API int tbk_switch_to(tbk_coroutine *coroutine);

/* The same, for the time between coroutines: it goes to the account "(scheduler)". */
TBK_API int tbk_switch_to_scheduler(void);

/* The same, for the time in which the scheduler waits for events: it goes to "(poller)". */
TBK_API int tbk_switch_to_poller(void);

#ifdef TBK_DISABLE
TBK_API tbk_coroutine *tbk_coroutine_create(void)
{
    return TBK_HANDLE_(tbk_coroutine);
}

TBK_API int tbk_coroutine_destroy(tbk_coroutine *coroutine TBK_UNUSED_)
{
    return 0;
}

TBK_API int tbk_switch_to(tbk_coroutine *coroutine TBK_UNUSED_)
{
    return 0;
}

TBK_API int tbk_switch_to_scheduler(void)
{
    return 0;
}

TBK_API int tbk_switch_to_poller(void)
{
    return 0;
}
#endif

#ifdef __cplusplus
}
#endif

#endif
