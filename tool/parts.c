#include "parts.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "command.h"
#include "read.h"

enum { RANGES_LISTED = 50, OTHER_RUNS_NAMED = 5 };

/* A kill can leave a temporary file behind, whose name starts with a dot. */
static int is_candidate(const struct dirent *entry)
{
    return fnmatch("*.json", entry->d_name, FNM_PERIOD) == 0;
}

/* False for a file that is no rank's own, such as an earlier merge. */
static bool read_part(struct part *part, void *(*digest)(const struct profile *))
{
    struct stat status;
    if (stat(part->path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    struct problem problem;
    FILE *file = fopen(part->path, "rb");
    struct profile *profile = file ? read_profile(file, &problem) : NULL;
    if (!profile)
        caution("%s is left out: %s", part->path, file ? problem.text : strerror(errno));
    if (file)
        fclose(file);
    bool is_part = profile && profile->run.local && profile->ranks == 1;
    if (is_part) {
        part->run = profile->run;
        part->digest = digest ? digest(profile) : NULL;
        if (part->run.checkpoint.written == 0)
            part->run.checkpoint = (struct checkpoint){.began = (double)status.st_mtime,
                                                       .written = (double)status.st_mtime,
                                                       .has_ended = true};
    }
    tbk_profile_destroy(profile);
    return is_part;
}

static struct parts read_folder(const char *folder, void *(*digest)(const struct profile *))
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_candidate, NULL);
    if (count < 0 && errno == ENOTDIR)
        fail("%s: not a folder; give the folder of TIMEBOOK_CHECKPOINT", folder);
    if (count < 0)
        fail("%s: %s", folder, strerror(errno));
    struct parts parts = {must(calloc((size_t)count + 1, sizeof *parts.all)), 0};
    for (int i = 0; i < count; i++) {
        struct part *part = &parts.all[parts.count];
        if (asprintf(&part->path, "%s/%s", folder, entries[i]->d_name) < 0)
            fail("out of memory");
        if (read_part(part, digest))
            parts.count++;
        else
            free(part->path);
        free(entries[i]);
    }
    free((void *)entries);
    if (parts.count == 0)
        fail("%s: no checkpoints here; run the job with TIMEBOOK_CHECKPOINT set to this folder",
             folder);
    return parts;
}

static void drop(struct part *part)
{
    free(part->path);
    free(part->digest);
}

static bool is_same_run(const struct run *a, const struct run *b)
{
    return a->world_size == b->world_size && strcmp(a->id, b->id) == 0;
}

static void keep_one_run(struct parts *parts, const char *folder, const char *id)
{
    const struct part *latest = NULL;
    for (const struct part *part = parts->all; part < parts->all + parts->count; part++)
        if ((!id || strcmp(part->run.id, id) == 0) &&
            (!latest || part->run.checkpoint.began > latest->run.checkpoint.began))
            latest = part;
    struct run run = latest ? latest->run : (struct run){.world_size = -1};
    struct names others = {0};
    bool shares_id = false;
    size_t kept = 0;
    for (struct part *part = parts->all; part < parts->all + parts->count; part++) {
        if (is_same_run(&part->run, &run)) {
            parts->all[kept++] = *part;
        } else {
            if (latest && strcmp(part->run.id, run.id) == 0)
                shares_id = true;
            else
                tbk_names_add(&others, part->run.id);
            drop(part);
        }
    }
    parts->count = kept;
    struct buffer list = {0};
    for (uint32_t i = 0; i < others.count && i < OTHER_RUNS_NAMED; i++)
        tbk_buffer_printf(&list, "%s'%s'", i > 0 ? ", " : "", others.texts[i]);
    buffer_text(&list, others.count > OTHER_RUNS_NAMED ? " and more" : "");
    if (!latest)
        fail("%s: no run '%s' here, only %s", folder, id, buffer_string(&list));
    if (!id && others.count > 0)
        caution("%s: this is the latest run, '%s'; --run chooses among the others: %s", folder,
                run.id, buffer_string(&list));
    if (shares_id)
        caution("%s: earlier runs of another size have this id, and are left out", folder);
    tbk_buffer_release(&list);
    tbk_names_release(&others);
}

static int by_rank_and_start(const void *left, const void *right)
{
    const struct run *a = &((const struct part *)left)->run,
                     *b = &((const struct part *)right)->run;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (a->checkpoint.began > b->checkpoint.began) -
           (a->checkpoint.began < b->checkpoint.began);
}

/* Runs may share an id, or have none. A rank that began again shows when the earlier run was still
 * writing, and when the latest was. */
struct restart {
    double earlier_end, later_start;
    struct run sequel; /* the last that was no restart, or all zeros */
};

/* A script's next program inherits the rank too, and must not hide the job or its death. */
static bool is_sequel(const struct run *earlier, const struct run *later)
{
    return !later->checkpoint.is_by_mpi && strcmp(earlier->program, later->program) != 0 &&
           (earlier->checkpoint.is_by_mpi || !earlier->checkpoint.has_ended);
}

static struct restart find_restart(const struct parts *parts)
{
    struct restart restart = {.earlier_end = -1, .later_start = INFINITY};
    for (size_t i = 1; i < parts->count; i++) {
        const struct checkpoint *earlier = &parts->all[i - 1].run.checkpoint,
                                *later = &parts->all[i].run.checkpoint;
        int rank = parts->all[i].run.rank;
        bool is_last = i + 1 == parts->count || parts->all[i + 1].run.rank != rank;
        if (parts->all[i - 1].run.rank != rank || earlier->written >= later->began)
            continue;
        if (is_sequel(&parts->all[i - 1].run, &parts->all[i].run)) {
            restart.sequel = parts->all[i].run;
            continue;
        }
        restart.earlier_end = fmax(restart.earlier_end, earlier->written);
        restart.later_start =
            is_last ? fmin(restart.later_start, later->began) : restart.later_start;
    }
    return restart;
}

static bool is_before(const struct restart *restart, const struct checkpoint *checkpoint)
{
    return checkpoint->began <= restart->earlier_end ||
           (isfinite(restart->later_start) &&
            checkpoint->written + checkpoint->interval < restart->later_start);
}

/* A rank's script, and the programs that it starts, inherit its place from the launcher. The one
 * that MPI confirmed is the rank, or else the first. */
static void keep_one_of_each_rank(struct parts *parts, const char *folder)
{
    qsort(parts->all, parts->count, sizeof *parts->all, by_rank_and_start);
    struct restart restart = find_restart(parts);
    size_t kept = 0;
    for (size_t i = 0; i < parts->count; i++) {
        struct part part = parts->all[i];
        struct part *last = kept > 0 && parts->all[kept - 1].run.rank == part.run.rank
                                ? &parts->all[kept - 1]
                                : NULL;
        if (is_before(&restart, &part.run.checkpoint) ||
            (last && last->run.checkpoint.is_by_mpi >= part.run.checkpoint.is_by_mpi)) {
            drop(&part);
        } else if (last) {
            drop(last);
            *last = part;
        } else {
            parts->all[kept++] = part;
        }
    }
    if (kept == 0)
        fail("%s: its checkpoints were written before they began", folder);
    if (restart.earlier_end >= 0)
        caution("%s: several runs have this id, and the earlier ones are left out", folder);
    if (restart.sequel.checkpoint.began > fmax(0, restart.earlier_end))
        caution("%s: the program '%s' ran later under this id, and is left out", folder,
                restart.sequel.program);
    parts->count = kept;
}

struct parts parts_in(const char *folder, const char *id, void *(*digest)(const struct profile *))
{
    struct parts parts = read_folder(folder, digest);
    keep_one_run(&parts, folder, id);
    keep_one_of_each_rank(&parts, folder);
    return parts;
}

static void end_range(struct rank_list *list)
{
    if (list->count == 0 || list->ranges++ > RANGES_LISTED)
        return;
    if (list->ranges > RANGES_LISTED)
        buffer_text(&list->text, " and more");
    else if (list->first == list->last)
        tbk_buffer_printf(&list->text, "%s%d", list->ranges > 1 ? "," : "", list->first);
    else
        tbk_buffer_printf(&list->text, "%s%d-%d", list->ranges > 1 ? "," : "", list->first,
                          list->last);
}

void rank_list_add(struct rank_list *list, int first, int last)
{
    if (first > last)
        return;
    if (list->count == 0 || first - 1 != list->last) {
        end_range(list);
        list->first = first;
    }
    list->last = last;
    list->count += last - first + 1;
}

const char *rank_list_text(struct rank_list *list)
{
    end_range(list);
    return buffer_string(&list->text);
}
