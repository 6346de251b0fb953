#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

#include "command.h"
#include "parts.h"
#include "profile/json.h"

static struct inputs inputs;
static const char *run_id;

static void take(int option, const char *argument)
{
    if (option == OPERAND)
        inputs_add(&inputs, argument);
    else
        run_id = argument;
}

static int by_rank(const void *left, const void *right)
{
    const struct input *a = left, *b = right;
    int order = (a->profile->run.rank > b->profile->run.rank) -
                (a->profile->run.rank < b->profile->run.rank);
    return order != 0 ? order : strcmp(a->name, b->name);
}

/* Without an id, runs are told apart if they began a day apart. */
static bool began_apart(const struct run *a, const struct run *b)
{
    struct tm dates[2] = {{0}};
    return strptime(a->date, "%Y-%m-%dT%H:%M:%S", &dates[0]) &&
           strptime(b->date, "%Y-%m-%dT%H:%M:%S", &dates[1]) &&
           fabs(difftime(timegm(&dates[0]), timegm(&dates[1]))) >= 24 * 3600;
}

static void check_part(const struct input *part, const struct input *first)
{
    const struct run *run = &part->profile->run, *first_run = &first->profile->run;
    if (!run->local || part->profile->ranks != 1)
        fail("%s: not one rank's own file; merge takes those of tbk_save_local", part->name);
    if (part->profile->partly_read)
        fail("%s: merging its columns needs a newer timebook", part->name);
    if (strcmp(run->id, first_run->id) != 0)
        fail("%s: from a different run than %s: the run ids are '%s' and '%s'", part->name,
             first->name, run->id, first_run->id);
    if (run->id[0] == '\0' && began_apart(run, first_run))
        fail("%s: from a different run than %s: they began at %s and %s", part->name, first->name,
             run->date, first_run->date);
    if (run->world_size != first_run->world_size)
        fail("%s: from a different run than %s: the runs have %d and %d ranks", part->name,
             first->name, run->world_size, first_run->world_size);
}

static void add_part(struct profile *merged, const struct input *part)
{
    for (uint32_t i = 0; i < part->profile->sheet_count; i++) {
        const struct sheet *sheet = part->profile->sheets[i];
        const struct sheet *earlier = tbk_profile_find_sheet(merged, sheet->schema.name);
        if (earlier && !tbk_sheets_match(earlier, sheet))
            fail("%s: its sheet '%s' has other columns than the lower ranks'", part->name,
                 sheet->schema.name);
    }
    tbk_profile_merge(merged, part->profile);
    tbk_hosts_add(&merged->hosts, part->profile->run.host);
}

/* In order of rank. The profile is destroyed. */
static void add_next(struct profile **merged, struct input *part, struct rank_list *missing,
                     int *next_rank)
{
    const struct run *run = &part->profile->run;
    if (!*merged) {
        *merged = must(tbk_profile_create());
        (*merged)->run = *run;
        (*merged)->run.local = false;
    }
    rank_list_add(missing, *next_rank, run->rank - 1);
    *next_rank = run->rank + 1;
    add_part(*merged, part);
    tbk_profile_destroy(part->profile);
    part->profile = NULL;
}

static void read_files(void)
{
    if (run_id)
        fail("--run chooses among the runs in a folder, and takes no files");
    inputs_read(&inputs);
    for (size_t i = 0; i < inputs.count; i++)
        check_part(&inputs.all[i], inputs.all);
    qsort(inputs.all, inputs.count, sizeof *inputs.all, by_rank);
    for (const struct input *part = inputs.all + 1; part < inputs.all + inputs.count; part++)
        if (part[-1].profile->run.rank == part->profile->run.rank)
            fail("%s: repeats rank %d of %s", part->name, part->profile->run.rank, part[-1].name);
}

/* Its files are read again one at a time, since there may be very many. */
static void list_folder(void)
{
    struct parts parts = parts_in(inputs.all->name, run_id, NULL);
    inputs.count = 0;
    for (size_t i = 0; i < parts.count; i++)
        inputs_add(&inputs, parts.all[i].path);
    free(parts.all);
}

static int run(void)
{
    struct stat status;
    if (inputs.count == 1 && stat(inputs.all->name, &status) == 0 && S_ISDIR(status.st_mode))
        list_folder();
    else
        read_files();
    struct profile *merged = NULL;
    struct rank_list missing = {0};
    int next_rank = 0;
    for (struct input *part = inputs.all; part < inputs.all + inputs.count; part++) {
        if (!part->profile) {
            input_read(part);
            check_part(part, part);
        }
        add_next(&merged, part, &missing, &next_rank);
    }
    merged = must(tbk_profile_finish(must(merged)));
    rank_list_add(&missing, next_rank, merged->run.world_size - 1);
    merged->incomplete |= missing.count > 0;

    struct buffer out = {0};
    tbk_json_profile(&out, merged);
    deliver(&out);
    if (missing.count > 0)
        caution("%d of %d ranks missing, so the profile is marked as incomplete: %s", missing.count,
                merged->run.world_size, rank_list_text(&missing));
    tbk_buffer_release(&missing.text);
    if (merged->run.id[0] == '\0' && inputs.count > 1)
        caution("the files have no run id, so nothing shows that they are of one run; set "
                "TIMEBOOK_RUN_ID in the job");
    tbk_profile_destroy(merged);
    return 0;
}

const struct command merge_command = {
    "merge",
    "joins checkpoints, or the files of tbk_save_local, into one profile",
    "usage: timebook merge FILE... [-o PROFILE]\n"
    "       timebook merge [--run ID] FOLDER [-o PROFILE]\n"
    "\n"
    "Gives the profile that tbk_collect would have given, and names the ranks that are missing.\n"
    "Of files, it refuses a repeated rank or different runs. Of a folder, it takes one run.\n"
    "\n"
    "  --run ID   of several runs in the folder, this one and not the latest\n"
    "\n"
    "Examples:\n"
    "  timebook merge part*.json -o all.json\n"
    "  timebook merge checkpoints -o all.json\n",
    (const struct option[]){{"run", required_argument, NULL, 'r'}, {0}},
    take,
    run,
};
