#include "record/checkpoints.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "profile/checkpoint_sheets.h"
#include "profile/core_sheets.h"
#include "profile/environment.h"
#include "profile/files.h"
#include "profile/json.h"
#include "profile/mpi_sheets.h"
#include "record/clock.h"
#include "record/helper.h"
#include "record/leaving.h"
#include "record/open_frames.h"
#include "record/snapshot.h"

#define DEFAULT_SECONDS 10
#define LEAST_SECONDS 0.001
#define MOST_SECONDS 1e9

enum { SECONDS_TO_WAIT_AT_EXIT = 5, FOLDER_SIZE = PATH_MAX - 64 };

/* Settled before the helper starts, except for the troubles, the moves, the path and the last
 * two, which are then its own. */
static struct {
    char folder[FOLDER_SIZE], path[PATH_MAX];
    char id[sizeof(struct run){0}.id];
    double interval, began;
    bool has_bad_interval;
    uint64_t failures, moved_at;
    double moves;
    int cause;
    struct helper *helper;
    bool is_writing, lacked_timing_thread;
} checkpoints;

/* Standard error as the program got it. A file of the program's may take its number later. */
static struct stat first_error;

static double seconds_since_1970(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void note_failure(int cause)
{
    SHARED_SET(checkpoints.cause, cause);
    __atomic_fetch_add(&checkpoints.failures, 1, __ATOMIC_RELEASE);
}

static double calls_in(const struct profile *profile, const struct schema *schema)
{
    _Static_assert((int)FIGURE_CALLS == (int)CALL_COUNT, "all have their calls first");
    const struct sheet *sheet = profile_sheet_of(profile, schema);
    double calls = 0;
    for (uint32_t row = 0; sheet && row < sheet->count; row++)
        if (schema != &tbk_mpi_schema || !tbk_mpi_is_poll(profile_key(profile, sheet, row, 1)))
            calls += sheet_spread(sheet, row, FIGURE_CALLS)->sum;
    return calls;
}

/* Since the first checkpoint that had the same counts. */
static double seconds_still(const struct profile *profile)
{
    double moves = calls_in(profile, &tbk_accounts_schema) +
                   calls_in(profile, &tbk_threads_schema) + calls_in(profile, &tbk_mpi_schema);
    uint64_t now = tbk_monotonic_nanoseconds();
    if (checkpoints.moved_at == 0 || moves != checkpoints.moves)
        checkpoints.moved_at = now;
    checkpoints.moves = moves;
    return 1e-9 * (double)(now - checkpoints.moved_at);
}

/* A process on its own is a run of its own. */
static void describe(struct profile *profile, bool is_by_mpi, bool has_ended)
{
    struct run *run = &profile->run;
    struct stat space = {0};
    stat(PID_SPACE, &space);
    run->checkpoint = (struct checkpoint){checkpoints.began,
                                          seconds_since_1970(),
                                          checkpoints.interval,
                                          seconds_still(profile),
                                          (double)space.st_ino,
                                          (int)getpid(),
                                          is_by_mpi,
                                          false,
                                          has_ended};
    memcpy(run->id, checkpoints.id, sizeof run->id);
    if (run->id[0] == '\0' && run->world_size == 1)
        snprintf(run->id, sizeof run->id, "%s-%d-%.0f", run->host, run->checkpoint.pid,
                 checkpoints.began);
}

/* The name keeps it from replacing the file of an earlier run, or of another process of the rank.
 * It changes if MPI corrects the launcher's word. */
static bool write_file(const struct profile *profile)
{
    const struct run *run = &profile->run;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/run%08x-rank%d-pid%d.json", checkpoints.folder,
             (unsigned)tbk_hash(run->id, strlen(run->id)), run->rank, run->checkpoint.pid);
    struct buffer text = {0};
    tbk_json_profile(&text, profile);
    errno = ENOMEM;
    SHARED_SET(checkpoints.is_writing, true);
    bool is_written = !text.failed && tbk_write_file(path, &text);
    SHARED_SET(checkpoints.is_writing, false);
    int cause = errno;
    tbk_buffer_release(&text);
    if (is_written && strcmp(path, checkpoints.path) != 0) {
        unlink(checkpoints.path);
        memcpy(checkpoints.path, path, sizeof path);
    }
    errno = cause;
    return is_written;
}

static uint64_t take_checkpoint(bool is_last)
{
    struct callers_environment callers = tbk_environment_enter();
    bool is_by_mpi;
    struct profile *profile =
        tbk_snapshot_from_outside(&tbk_default_book, tbk_world_known_place(&is_by_mpi));
    bool lacks_timing_thread = false;
    if (profile) {
        profile->incomplete |= !is_last;
        describe(profile, is_by_mpi, is_last);
        /* A timing thread that is stuck in a write has no figures, so the earlier file is better.
         */
        lacks_timing_thread = !tbk_open_frames_snapshot(profile) ||
                              tbk_profile_account(profile, WHOLE_NAME) == NO_ROW;
    }
    checkpoints.lacked_timing_thread = lacks_timing_thread && !profile->failed;
    if (!profile || profile->failed)
        note_failure(ENOMEM);
    else if (!lacks_timing_thread && !write_file(profile))
        note_failure(errno);
    tbk_profile_destroy(profile);
    tbk_environment_leave(&callers);
    return (uint64_t)(1e9 * checkpoints.interval);
}

/* The path is made absolute, since the program may move. */
static bool make_folder(const char *name)
{
    char *folder = checkpoints.folder, here[PATH_MAX] = "";
    if (name[0] != '/' && !getcwd(here, sizeof here))
        return false;
    errno = ENAMETOOLONG;
    if (snprintf(folder, FOLDER_SIZE, "%s%s%s", here, here[0] ? "/" : "", name) >= FOLDER_SIZE)
        return false;
    for (char *slash = folder; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(folder, 0777);
        *slash = '/';
    }
    return (mkdir(folder, 0777) == 0 || errno == EEXIST) && access(folder, W_OK) == 0;
}

static void choose_interval(const char *text)
{
    char *end = NULL;
    double seconds = text && text[0] != '\0' ? strtod(text, &end) : DEFAULT_SECONDS;
    checkpoints.has_bad_interval =
        (end && *end != '\0') || !(seconds >= LEAST_SECONDS && seconds <= MOST_SECONDS);
    checkpoints.interval = checkpoints.has_bad_interval ? DEFAULT_SECONDS : seconds;
}

static void begin(void)
{
    const char *name = getenv("TIMEBOOK_CHECKPOINT");
    if (!name || name[0] == '\0')
        return;
    int callers_errno = errno;
    struct callers_environment callers = tbk_environment_enter();
    choose_interval(getenv("TIMEBOOK_CHECKPOINT_SECONDS"));
    checkpoints.began = seconds_since_1970();
    tbk_snapshot_look_around();
    struct run run = {.rank = 0};
    tbk_world_describe(&run);
    memcpy(checkpoints.id, run.id, sizeof run.id);
    bool has_folder = make_folder(name);
    if (!has_folder)
        note_failure(errno);
    /* A folder that cannot be written now may be later. */
    if (has_folder || (errno != ENAMETOOLONG && checkpoints.folder[0] != '\0')) {
        checkpoints.helper = tbk_private_helper_start("timebook-saver", take_checkpoint);
        if (!checkpoints.helper)
            note_failure(errno);
    }
    tbk_environment_leave(&callers);
    errno = callers_errno;
}

void tbk_private_begin_checkpoints(void)
{
    static pthread_once_t begun = PTHREAD_ONCE_INIT;
    if (!book_has_begun(&tbk_default_book) || is_reentered())
        return;
    busy_begin(); /* a once is a lock too */
    pthread_once(&begun, begin);
    busy_end();
}

__attribute__((constructor)) static void note_first_error(void)
{
    int callers_errno = errno;
    fstat(STDERR_FILENO, &first_error);
    errno = callers_errno;
}

static int error_descriptor(void)
{
    struct stat now;
    bool is_first = fstat(STDERR_FILENO, &now) == 0 && now.st_dev == first_error.st_dev &&
                    now.st_ino == first_error.st_ino;
    return is_first ? STDERR_FILENO : -1;
}

/* The helper takes the last one too, since exit may be called from anywhere, with locks held. Gives
 * NULL, or why there is none. */
static const char *await_last_checkpoint(void)
{
    if (tbk_leaving_obstacle())
        return tbk_leaving_obstacle();
    if (!tbk_helper_finish(checkpoints.helper, SECONDS_TO_WAIT_AT_EXIT, &checkpoints.is_writing))
        return "it waited for a lock or a disk that did not come free";
    return checkpoints.lacked_timing_thread ? "the timing thread is stuck in a call of timebook"
                                            : NULL;
}

__attribute__((destructor)) static void end(void)
{
    const char *reason = tbk_helper_is_beside(checkpoints.helper) ? await_last_checkpoint() : NULL;
    if (reason)
        tbk_private_explain_loss(error_descriptor(), "no last checkpoint", reason);
}

static void add_trouble(struct profile *profile, const char *cause, double count)
{
    struct row row = tbk_profile_own_row(
        profile, tbk_profile_sheet(profile, &tbk_checkpoint_troubles_schema), NO_ROW, &cause);
    tbk_row_set(row, TROUBLE_COUNT, count);
    tbk_row_set(row, TROUBLE_FIRST_RANK, profile->run.rank);
}

void tbk_checkpoints_snapshot(struct profile *profile)
{
    if (checkpoints.has_bad_interval)
        add_trouble(profile,
                    "TIMEBOOK_CHECKPOINT_SECONDS must be a number of at least 0.001, so the "
                    "interval is 10 s",
                    1);
    uint64_t failures = __atomic_load_n(&checkpoints.failures, __ATOMIC_ACQUIRE);
    if (failures == 0)
        return;
    char cause[TBK_MAX_NAME], text[128];
    snprintf(cause, sizeof cause, "cannot write to %.800s: %s", checkpoints.folder,
             strerror_r(SHARED_GET(checkpoints.cause), text, sizeof text));
    add_trouble(profile, cause, (double)failures);
}
