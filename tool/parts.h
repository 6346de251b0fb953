/* One run's files in a folder, one for each rank: checkpoints, or those of tbk_save_local. */
#ifndef TOOL_PARTS_H
#define TOOL_PARTS_H

#include "profile/buffer.h"
#include "profile/profile.h"

/* Only a little of each profile is kept, since there may be very many. */
struct part {
    char *path;
    struct run run;
    void *digest;
};

struct parts {
    struct part *all; /* by rank; at least one */
    size_t count;
};

/* Those of the run with this id, or with NULL of the latest. `digest`, unless NULL, makes what each
 * part keeps of its profile. */
struct parts parts_in(const char *folder, const char *id, void *(*digest)(const struct profile *));

/* A list such as "0-1,3-63", to which ranges are added in rising order. All zeros is empty. */
struct rank_list {
    struct buffer text;
    int first, last, count, ranges;
};

void rank_list_add(struct rank_list *list, int first, int last);

/* It ends the list. A long one is cut short. */
const char *rank_list_text(struct rank_list *list);

#endif
