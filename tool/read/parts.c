#include "read/parts.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "read/read.h"
#include "support/failure.h"

/* False for a file that is no rank's own, such as an earlier merge. */
static bool read_part(struct part *part, const struct part_reading *reading)
{
    struct stat status;
    if (stat(part->path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    struct problem problem;
    FILE *file = fopen(part->path, "rb");
    struct profile *profile = file ? read_sheets(file, reading->sheets, &problem) : NULL;
    if (!profile)
        caution("%s is left out: %s", part->path, file ? problem.text : strerror(errno));
    if (file)
        fclose(file);
    bool is_part = profile && profile->run.local && profile->ranks == 1;
    if (is_part) {
        part->run = profile->run;
        part->digest = reading->digest(profile);
        if (part->run.checkpoint.written == 0)
            part->run.checkpoint = (struct checkpoint){.began = (double)status.st_mtime,
                                                       .written = (double)status.st_mtime,
                                                       .has_ended = true};
    }
    tbk_profile_destroy(profile);
    return is_part;
}

struct parts parts_in(const char *folder, const struct part_reading *reading)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, NULL);
    if (count < 0 && errno == ENOTDIR)
        fail("%s: not a folder; give the folder of %s", folder, reading->variable);
    if (count < 0)
        fail("%s: %s", folder, strerror(errno));
    struct parts parts = {.all = must(calloc((size_t)count + 1, sizeof *parts.all))};
    for (int i = 0; i < count; i++) {
        struct part *part = &parts.all[parts.count];
        if (asprintf(&part->path, "%s/%s", folder, entries[i]->d_name) < 0)
            fail("out of memory");
        /* A kill can leave a temporary file behind, whose name starts with a dot. */
        if (fnmatch(reading->pattern, entries[i]->d_name, FNM_PERIOD) == 0 &&
            read_part(part, reading))
            parts.count++;
        else
            free(part->path);
        free(entries[i]);
    }
    free((void *)entries);
    if (parts.count == 0)
        fail("%s: no %s here; run the job with %s set to this folder", folder, reading->plural,
             reading->variable);
    return parts;
}
