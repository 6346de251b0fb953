/* Where a job's ranks are, by their checkpoints. */
#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/spelling.h"
#include "commands/command.h"
#include "features/checkpoints/sheets.h"
#include "read/one_run.h"
#include "support/rank_list.h"
#include "write/whereabouts.h"

enum life { ALIVE, ENDED, GONE, SILENT, UNHEARD, LIVES };

struct range {
    double least, most;
};

/* Ranks that are in the same place, and in the same state. */
struct group {
    enum life life;
    const char *place;
    struct rank_list ranks;
    int lowest;
    struct range seconds, age;
};

static const char *folder, *run_id;
static struct parts parts, left_out;

static void take(int option, const char *argument)
{
    if (option == OPERAND && folder)
        fail("one folder at a time: '%s' is one too many", argument);
    *(option == OPERAND ? &folder : &run_id) = argument;
}

static void widen(struct range *range, double value, bool is_first)
{
    range->least = is_first ? value : fmin(range->least, value);
    range->most = is_first ? value : fmax(range->most, value);
}

static struct formatted duration(double seconds)
{
    struct formatted out = tbk_format(FORMAT_SECONDS, seconds);
    if (seconds >= 2 * 3600)
        snprintf(out.text, sizeof out.text, "%.1f h", fmin(seconds / 3600, 1e15));
    else if (seconds >= 120)
        snprintf(out.text, sizeof out.text, "%.0f min", seconds / 60);
    else if (seconds >= 1)
        snprintf(out.text, sizeof out.text, seconds < 9.95 ? "%.1f s" : "%.0f s", seconds);
    return out;
}

/* Ends that are close read as one. */
static void write_range(struct buffer *out, const char *before, struct range range,
                        const char *after)
{
    tbk_buffer_printf(out, "%s%s", before, duration(range.least).text);
    if (range.most > 1.1 * range.least)
        tbk_buffer_printf(out, " to %s", duration(range.most).text);
    buffer_text(out, after);
}

/* It can be told only where its pid holds. One that nobody has reaped has no thread but the first.
 */
static bool is_gone(const struct run *run)
{
    char host[HOST_SIZE] = "", tasks[64];
    gethostname(host, sizeof host - 1);
    struct stat status;
    if (strcmp(host, run->host) != 0 || stat(PID_SPACE, &status) != 0 ||
        (double)status.st_ino != run->checkpoint.pid_space)
        return false;
    if (kill(run->checkpoint.pid, 0) != 0)
        return errno == ESRCH;
    enum { LINKS_WITH_ONE_THREAD = 3 };
    snprintf(tasks, sizeof tasks, "/proc/%d/task", run->checkpoint.pid);
    return stat(tasks, &status) == 0 && status.st_nlink <= LINKS_WITH_ONE_THREAD;
}

static double age_of(const struct run *run, struct timespec now)
{
    return fmax(0, (double)now.tv_sec + 1e-9 * (double)now.tv_nsec - run->checkpoint.written);
}

static enum life life_of(const struct run *run, double age)
{
    if (run->checkpoint.has_ended)
        return ENDED;
    if (is_gone(run))
        return GONE;
    return age > seconds_until_overdue(&run->checkpoint) ? SILENT : ALIVE;
}

struct job {
    struct group *groups;
    size_t count;
    int lives[LIVES];
    int others_alive;   /* processes that have its id, but are left out */
    struct range still; /* of those that are alive */
    double interval;
};

static struct group *group_for(struct job *job, struct names *keys, enum life life,
                               const char *place, int rank)
{
    struct buffer key = {0};
    tbk_buffer_printf(&key, "%d%s", (int)life, place);
    uint32_t index = key.failed ? NO_NAME : tbk_names_add(keys, buffer_string(&key));
    tbk_buffer_release(&key);
    struct group *group = must(index == NO_NAME ? NULL : &job->groups[index]);
    if (index == job->count)
        job->groups[job->count++] = (struct group){life, place, .lowest = rank};
    return group;
}

static void add_unheard(struct job *job, struct names *keys, int first, int last)
{
    if (first > last)
        return;
    rank_list_add(&group_for(job, keys, UNHEARD, "", first)->ranks, first, last);
    job->lives[UNHEARD] += last - first + 1;
}

static int odd_ones_first(const void *left, const void *right)
{
    const struct group *a = left, *b = right;
    return a->ranks.count != b->ranks.count ? a->ranks.count - b->ranks.count
                                            : a->lowest - b->lowest;
}

static struct job job_of_parts(void)
{
    struct job job = {.groups = must(calloc(parts.count + 1, sizeof *job.groups))};
    struct names keys = {0};
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    int next = 0;
    for (const struct part *part = parts.all; part < parts.all + parts.count; part++) {
        const struct run *run = &part->run;
        const struct whereabouts *whereabouts = part->digest;
        double age = age_of(run, now);
        enum life life = life_of(run, age);
        add_unheard(&job, &keys, next, run->rank - 1);
        next = run->rank + 1;
        struct group *group = group_for(&job, &keys, life, whereabouts->text, run->rank);
        widen(&group->seconds, whereabouts->seconds, group->ranks.count == 0);
        widen(&group->age, age, group->ranks.count == 0);
        rank_list_add(&group->ranks, run->rank, run->rank);
        if (life == ALIVE)
            widen(&job.still, run->checkpoint.still, job.lives[ALIVE] == 0);
        job.lives[life]++;
        job.interval = fmax(job.interval, run->checkpoint.interval);
    }
    add_unheard(&job, &keys, next, parts.all->run.world_size - 1);
    for (const struct part *part = left_out.all; part < left_out.all + left_out.count; part++)
        job.others_alive += life_of(&part->run, age_of(&part->run, now)) == ALIVE;
    tbk_names_release(&keys);
    qsort(job.groups, job.count, sizeof *job.groups, odd_ones_first);
    return job;
}

static void write_verdict(struct buffer *out, const struct job *job)
{
    const int *lives = job->lives;
    if (lives[ALIVE] == 0) {
        buffer_text(out, lives[GONE] > 0         ? "The job is dead."
                         : lives[SILENT] > 0     ? "The job is dead or suspended, or cannot write."
                         : job->others_alive > 0 ? "The ranks below have ended."
                                                 : "The job has ended.");
        return;
    }
    bool is_still = job->still.least >= fmax(1, job->interval);
    buffer_text(out, is_still ? "The job is alive, but may be hung" : "The job is running");
    if (is_still)
        tbk_buffer_printf(out, ": no rank has moved for %s", duration(job->still.least).text);
    buffer_text(out, ".");
    if (lives[GONE] + lives[SILENT] > 0)
        tbk_buffer_printf(out, " Ranks that are dead or silent: %d.", lives[GONE] + lives[SILENT]);
    if (lives[ENDED] > 0)
        tbk_buffer_printf(out, " Ranks that have ended: %d.", lives[ENDED]);
}

static void write_group(struct buffer *out, struct group *group)
{
    static const char *const lives[LIVES] = {[ALIVE] = " (as of ",
                                             [ENDED] = " (ended ",
                                             [GONE] = " (dead; last seen ",
                                             [SILENT] = " (silent; last seen "};
    tbk_buffer_printf(out, "rank%s %s: ", group->ranks.count == 1 ? "" : "s",
                      rank_list_text(&group->ranks));
    tbk_buffer_release(&group->ranks.text);
    if (group->life == UNHEARD) {
        buffer_text(out, "no checkpoint\n");
        return;
    }
    buffer_text(out, group->place[0] != '\0' ? group->place : "outside all frames");
    if (group->place[0] != '\0' || group->life != ENDED)
        write_range(out, ", for ", group->seconds, "");
    write_range(out, lives[group->life], group->age, " ago)\n");
}

static int by_step_and_rank(const void *left, const void *right)
{
    const struct part *a = left, *b = right;
    double first = ((const struct whereabouts *)a->digest)->step,
           second = ((const struct whereabouts *)b->digest)->step;
    return first != second ? (first > second) - (first < second) : a->run.rank - b->run.rank;
}

/* Checkpoints are written at different moments, so a running job's ranks differ. It sorts the
 * parts. */
static void write_steps(struct buffer *out)
{
    enum { STEPS_LISTED = 8 };
    qsort(parts.all, parts.count, sizeof *parts.all, by_step_and_rank);
    struct rank_list ranks = {0};
    double speed = 0, counted = 0, listed = 0;
    for (const struct part *part = parts.all, *end = part + parts.count; part < end; part++) {
        const struct whereabouts *own = part->digest, *last = end[-1].digest;
        if (!own->has_steps)
            continue;
        speed += own->steps_per_second;
        counted++;
        rank_list_add(&ranks, part->run.rank, part->run.rank);
        if (part + 1 < end && ((const struct whereabouts *)part[1].digest)->step == own->step)
            continue;
        if (listed++ < STEPS_LISTED)
            tbk_buffer_printf(out, "%sstep %s: rank%s %s\n", listed == 1 ? "\n" : "",
                              tbk_format(FORMAT_COUNT, own->step).text, ranks.count == 1 ? "" : "s",
                              rank_list_text(&ranks));
        else if (listed == STEPS_LISTED + 1)
            tbk_buffer_printf(out, "steps %s to %s: the other ranks\n",
                              tbk_format(FORMAT_COUNT, own->step).text,
                              tbk_format(FORMAT_COUNT, last->step).text);
        tbk_buffer_release(&ranks.text);
        ranks = (struct rank_list){0};
    }
    if (counted > 0)
        tbk_buffer_printf(out, "Recent speed: %s steps per second.\n",
                          tbk_format(FORMAT_COUNT, speed / counted).text);
}

static int run(void)
{
    if (!folder)
        fail("status needs the folder of TIMEBOOK_CHECKPOINT; see 'timebook status --help'");
    struct one_run chosen = one_run_of(parts_in(folder, whereabouts_of), folder, run_id);
    parts = chosen.parts;
    left_out = chosen.left_out;
    struct job job = job_of_parts();
    const struct run *first = &parts.all->run;
    struct buffer out = {0};
    buffer_text(&out, "timebook: ");
    tbk_spell(&out, first->program, SPELL_FOR_DISPLAY);
    tbk_buffer_printf(&out, ", %s%s rank%s, run '", first->size_is_unknown ? "at least " : "",
                      tbk_format(FORMAT_COUNT, first->world_size).text,
                      first->world_size == 1 ? "" : "s");
    tbk_spell(&out, first->id, SPELL_FOR_DISPLAY);
    buffer_text(&out, "', begun ");
    tbk_spell(&out, first->date, SPELL_FOR_DISPLAY);
    buffer_text(&out, "\n");
    write_verdict(&out, &job);
    if (job.others_alive > 0)
        tbk_buffer_printf(&out, " Other processes with this id that are alive: %d.",
                          job.others_alive);
    buffer_text(&out, "\n\n");
    for (size_t i = 0; i < job.count; i++)
        write_group(&out, &job.groups[i]);
    write_steps(&out);
    free(job.groups);
    deliver(&out);
    return 0;
}

const struct command status_command = {
    "status",
    "where the ranks of a running, hung or dead job are",
    "usage: timebook status [--run ID] FOLDER\n"
    "\n"
    "Reads the checkpoints of a job with TIMEBOOK_CHECKPOINT=FOLDER, and groups its ranks by "
    "their\n"
    "open frames. The smallest groups come first.\n"
    "\n"
    "  --run ID   of several runs in the folder, this one and not the latest\n"
    "\n"
    "Example:\n"
    "  timebook status checkpoints\n",
    (const struct option[]){{"run", required_argument, NULL, 'r'}, {0}},
    take,
    run,
};
