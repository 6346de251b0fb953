/* The lock on the notes' tables, as a second thread begins to call MPI. */
// NOLINTNEXTLINE(bugprone-suspicious-include): no library exports it
#include "bindings/pmpi/notes/state.c"
#include "tap.h"

enum { TURNS = 200000 };

static volatile long count;

static void *count_up(void *unused)
{
    for (int turn = 0; turn < TURNS; turn++) {
        notes_lock();
        count++;
        notes_unlock();
    }
    return unused;
}

int main(void)
{
    tbk_notes.has_threads = true;
    tbk_note_is_first_thread();
    notes_lock();
    bool is_free = pthread_mutex_trylock(&tbk_notes.lock) == 0;
    ok(is_free, "a thread on its own takes no mutex");
    if (!is_free)
        return tap_done();
    pthread_mutex_unlock(&tbk_notes.lock);

    pthread_t other;
    pthread_create(&other, NULL, count_up, NULL);
    while (!SHARED_GET(tbk_notes.is_shared))
        usleep(1000);
    usleep(50000);
    is((double)count, 0, "a second thread waits for it all the same");
    notes_unlock();
    count_up(NULL);
    pthread_join(other, NULL);
    is((double)count, 2 * TURNS, "and from then on they exclude each other");
    return tap_done();
}
