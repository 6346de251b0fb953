/* The ranks' own files in a folder: checkpoints, or those of tbk_save_local. */
#ifndef TOOL_READ_PARTS_H
#define TOOL_READ_PARTS_H

#include "profile/profile.h"

/* Only a little of each profile is kept, since there may be very many. */
struct part {
    char *path;
    struct run run;
    void *digest;
};

struct parts {
    struct part *all;
    size_t count;
};

/* At least one. `digest`, unless NULL, makes what each part keeps of its profile. */
struct parts parts_in(const char *folder, void *(*digest)(const struct profile *));

/* Some launchers tell a rank its number, but not the size of its job. This keeps in `job` the best
 * word on the size that the runs so far have given. */
static inline void learn_size(struct run *job, const struct run *run)
{
    if (job->size_is_unknown && run->world_size >= job->world_size) {
        job->world_size = run->world_size;
        job->size_is_unknown = run->size_is_unknown;
    }
}

/* The grace allows for clocks and file systems. */
static inline double seconds_until_overdue(const struct checkpoint *checkpoint)
{
    enum { GRACE_SECONDS = 5 };
    return 2 * checkpoint->interval + GRACE_SECONDS;
}

#endif
