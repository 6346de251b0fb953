#include "bindings/pmpi/notes/state.h"

#include <errno.h>
#include <stdlib.h>

#include "core/base/environment.h"
#include "core/os/system_clocks.h"

struct notes tbk_notes = {.lock = PTHREAD_MUTEX_INITIALIZER};

_Thread_local struct note *tbk_own_note __attribute__((tls_model("initial-exec")));
static pthread_key_t at_thread_end;
static bool has_key;

static void release(void *note)
{
    tbk_own_note = NULL;
    free((void *)((struct note *)note)->all_requests);
    free(((struct note *)note)->statuses);
    free(note);
}

void tbk_note_is_first_thread(void)
{
    tbk_own_note = &tbk_notes.first;
    has_key = pthread_key_create(&at_thread_end, release) == 0;
}

struct note *tbk_note_of_thread(void)
{
    int callers_errno = errno;
    SHARED_SET(tbk_notes.first.state.has_other_threads, true);
    tbk_own_note = has_key ? calloc(1, sizeof *tbk_own_note) : NULL;
    if (tbk_own_note)
        pthread_setspecific(at_thread_end, tbk_own_note);
    errno = callers_errno;
    return tbk_own_note;
}

/* The first thread has no fence between raising its flag and looking at ours. But no processor
 * holds a store back for as long as this waits. Registering for membarrier may block. */
static void begin_sharing(void)
{
    enum { NANOSECONDS_TO_SHOW = 200000 };
    const struct timespec pause = {.tv_nsec = NANOSECONDS_TO_SHOW};
    KEEP_ERRNO;
    __atomic_store_n(&tbk_notes.is_shared, true, __ATOMIC_SEQ_CST);
    for (uint64_t began = raw_nanoseconds_on(CLOCK_MONOTONIC);
         raw_nanoseconds_on(CLOCK_MONOTONIC) - began < NANOSECONDS_TO_SHOW ||
         __atomic_load_n(&tbk_notes.first_is_inside, __ATOMIC_ACQUIRE);)
        syscall(SYS_nanosleep, &pause, NULL); /* in which no thread can be cancelled */
}

void tbk_notes_lock_shared(void)
{
    pthread_mutex_lock(&tbk_notes.lock);
    if (!tbk_notes.is_shared)
        begin_sharing();
}
