/* Taking and writing one checkpoint after another. */
#ifndef TBK_CHECKPOINTS_WRITER_H
#define TBK_CHECKPOINTS_WRITER_H

#include "features/checkpoints/progress.h"
#include "features/checkpoints/settings.h"
#include "os/job_identity.h"

struct checkpoint_writer {
    struct checkpoint_settings settings;
    struct job_identity job; /* as it was at the start */
    double began;
    struct progress progress;
    char path[PATH_MAX];
    bool is_writing; /* other threads may read it */
    bool lacked_timing_thread;
};

/* Notes the job and the time. */
void tbk_checkpoint_writer_begin(struct checkpoint_writer *writer);

/* Returns 0 or an errno. It calls neither MPI nor getenv, which another thread's setenv would make
 * unsafe. */
int tbk_checkpoint_write(struct checkpoint_writer *writer, bool is_last);

#endif
