/* From the book to a profile. */
#ifndef TBK_RECORD_SNAPSHOT_H
#define TBK_RECORD_SNAPSHOT_H

#include "profile/profile.h"
#include "record/book.h"
#include "record/world.h"

/* The current book as it stands, as the figures of the rank at this place. NULL without memory,
 * or if the thread is busy. */
struct profile *tbk_snapshot(struct place place);

/* Reads what a profile takes from the environment and from MPI. */
void tbk_snapshot_look_around(void);

/* tbk_snapshot for any book, by the latest look around. It reads no meters, and waits for no
 * device. */
struct profile *tbk_snapshot_from_outside(struct tbk_book *book, struct place place);

/* Keeps what a thread leaves behind. Its frames are closed, and LOCK_BOOK is held. */
void tbk_snapshot_ended_thread(struct lane *lane);

#endif
