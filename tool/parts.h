/* The ranks' own files in a folder: checkpoints, or those of tbk_save_local. */
#ifndef TOOL_PARTS_H
#define TOOL_PARTS_H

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

/* The grace allows for clocks and file systems. */
static inline double seconds_until_overdue(const struct checkpoint *checkpoint)
{
    enum { GRACE_SECONDS = 5 };
    return 2 * checkpoint->interval + GRACE_SECONDS;
}

#endif
