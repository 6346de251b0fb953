/* TIMEBOOK_CHECKPOINT: a thread of the library keeps the default book on disk. It calls neither MPI
 * nor getenv, which another thread's setenv would make unsafe. */
#ifndef TBK_RECORD_CHECKPOINTS_H
#define TBK_RECORD_CHECKPOINTS_H

#include "profile/profile.h"

/* Adds the sheet of troubles, if there were any. */
void tbk_checkpoints_snapshot(struct profile *profile);

#endif
