/* The notes of the calls that threads are in, and the lock on the tables that they share. */
#ifndef TBK_NOTES_STATE_H
#define TBK_NOTES_STATE_H

#include <pthread.h>

#include "collect/late.h"
#include "core/base/shared.h"
#include "record/trace/private.h"
#include "record/waits/private.h"

enum { REQUESTS_SHOWN = 256 };

/* The checkpoints' thread reads the first note as it stands, and checks the sequence afterwards. */
struct note {
    struct call_state state;
    bool is_open;    /* also in a poll. A call inside another is not noted */
    bool has_failed; /* or has not returned yet */
    uint32_t count;
    struct operation own[2];
    int request_count;
    struct traced_call traced; /* it began at NO_CALL if there is no trace */
    MPI_Request *all_requests; /* these two for a trace */
    MPI_Status *statuses;
    int capacity;
    MPI_Request requests[REQUESTS_SHOWN];
};

extern struct notes {
    bool are_on, are_traced;
    bool has_threads; /* which may call MPI at the same time */
    bool counts_are_unsure;
    bool is_shared, first_is_inside; /* see notes_lock */
    pthread_mutex_t lock;
    struct note first;
} tbk_notes __attribute__((visibility("hidden")));

/* With threads: the first note for the thread that began, or one of this thread's own. The function
 * makes that one, and returns NULL without memory. */
extern _Thread_local struct note *tbk_own_note
    __attribute__((tls_model("initial-exec"), visibility("hidden")));
struct note *tbk_note_of_thread(void);
void tbk_note_is_first_thread(void);

void tbk_notes_lock_shared(void);

/* Many programs allow threads and have none that call MPI, such as all with mpi4py. So the first
 * thread only raises a flag, until another wants the tables. */
ALWAYS_INLINE void notes_lock(void)
{
    if (LIKELY(!tbk_notes.has_threads))
        return;
    if (LIKELY(tbk_own_note == &tbk_notes.first)) {
        SHARED_SET(tbk_notes.first_is_inside, true);
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
        if (LIKELY(!__atomic_load_n(&tbk_notes.is_shared, __ATOMIC_ACQUIRE)))
            return;
        __atomic_store_n(&tbk_notes.first_is_inside, false, __ATOMIC_RELEASE);
    }
    tbk_notes_lock_shared();
}

ALWAYS_INLINE void notes_unlock(void)
{
    if (LIKELY(!tbk_notes.has_threads))
        return;
    if (LIKELY(tbk_own_note == &tbk_notes.first && tbk_notes.first_is_inside))
        __atomic_store_n(&tbk_notes.first_is_inside, false, __ATOMIC_RELEASE);
    else
        pthread_mutex_unlock(&tbk_notes.lock);
}

#endif
