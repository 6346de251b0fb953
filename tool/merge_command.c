#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "command.h"
#include "profile/json.h"

enum { GAPS_LISTED = 50 };

static struct inputs inputs;

static void take(int option, const char *argument)
{
    (void)option;
    inputs_add(&inputs, argument);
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

static void warn_of_missing_ranks(int world_size)
{
    struct buffer list = {0};
    int next = 0, gaps = 0;
    for (size_t i = 0; i <= inputs.count; i++) {
        int rank = i < inputs.count ? inputs.all[i].profile->run.rank : world_size;
        if (rank > next && gaps++ < GAPS_LISTED) {
            tbk_buffer_printf(&list, "%s%d", gaps > 1 ? ", " : "", next);
            if (rank - 1 > next)
                tbk_buffer_printf(&list, "-%d", rank - 1);
        }
        next = rank < world_size ? rank + 1 : rank;
    }
    caution("%d of %d ranks missing, so the profile is marked as incomplete: %s%s",
            world_size - (int)inputs.count, world_size, buffer_string(&list),
            gaps > GAPS_LISTED ? " and more" : "");
    tbk_buffer_release(&list);
}

static int run(void)
{
    inputs_read(&inputs);
    for (size_t i = 0; i < inputs.count; i++)
        check_part(&inputs.all[i], inputs.all);
    qsort(inputs.all, inputs.count, sizeof *inputs.all, by_rank);

    struct profile *merged = must(tbk_profile_create());
    merged->run = inputs.all[0].profile->run;
    merged->run.local = false;
    for (const struct input *part = inputs.all; part < inputs.all + inputs.count; part++) {
        if (part > inputs.all && part[-1].profile->run.rank == part->profile->run.rank)
            fail("%s: repeats rank %d of %s", part->name, part->profile->run.rank, part[-1].name);
        add_part(merged, part);
    }
    merged->incomplete |= merged->ranks < merged->run.world_size;
    merged = must(tbk_profile_finish(merged));

    struct buffer out = {0};
    tbk_json_profile(&out, merged);
    deliver(&out);
    if (merged->ranks < merged->run.world_size)
        warn_of_missing_ranks(merged->run.world_size);
    if (merged->run.id[0] == '\0' && inputs.count > 1)
        caution("the files have no run id, so nothing shows that they are of one run; set "
                "TIMEBOOK_RUN_ID in the job");
    tbk_profile_destroy(merged);
    return 0;
}

const struct command merge_command = {
    "merge",
    "joins the files of tbk_save_local into one profile",
    "usage: timebook merge FILE... [-o PROFILE]\n"
    "\n"
    "Gives the profile that tbk_collect would have given. It names the ranks that are missing, "
    "and\n"
    "refuses a repeated rank, or files of different runs.\n"
    "\n"
    "Example:\n"
    "  timebook merge part*.json -o all.json\n",
    (const struct option[]){{0}},
    take,
    run,
};
