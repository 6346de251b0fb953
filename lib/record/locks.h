/* The process-wide locks, in one place so that their order and their fate at fork are too. None
 * is held across I/O, MPI or the program's code, except its allocator: see busy.h. The hot path
 * takes none. */
#ifndef TBK_RECORD_LOCKS_H
#define TBK_RECORD_LOCKS_H

#include <stdbool.h>

/* In the order in which they may be taken. Each stack's own lock comes after LOCK_BOOK. */
enum lock {
    LOCK_BOOK,
    LOCK_SERIES,
    LOCK_DEVICE,
    LOCK_ACCOUNTS,
    LOCK_MISUSE,
    LOCK_LABELS,
    LOCK_METERS,
    LOCK_CLOCK,
    LOCK_WORLD,
    LOCK_RESULTS,
    LOCK_COUNT
};

void tbk_lock(enum lock lock);
void tbk_unlock(enum lock lock);
bool tbk_holds_book_lock(void);

/* Whether a lock has stayed with one holder for seconds, as when a signal handler took that away.
 * Only the first to ask waits so long. No lock is held. */
bool tbk_locks_are_stuck(void);

#endif
