/* TIMEBOOK_CHECKPOINT: a thread of the library keeps the default book on disk. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "features/checkpoints/private.h"
#include "features/checkpoints/sheets.h"
#include "features/checkpoints/writer.h"
#include "os/environment.h"
#include "os/helper.h"
#include "os/leaving.h"
#include "snapshot/snapshot.h"

enum { SECONDS_TO_WAIT_AT_EXIT = 5 };

static struct checkpoint_writer writer; /* the helper's, once that runs */
static struct helper *helper;

static struct {
    uint64_t failures;
    int cause;
} troubles;

/* Standard error as the program got it. A file of the program's may take its number later. */
static struct stat first_error;

static void note_failure(int cause)
{
    if (cause == 0)
        return;
    SHARED_SET(troubles.cause, cause);
    __atomic_fetch_add(&troubles.failures, 1, __ATOMIC_RELEASE);
}

static uint64_t take_checkpoint(bool is_last)
{
    note_failure(tbk_checkpoint_write(&writer, is_last));
    return (uint64_t)(1e9 * writer.settings.interval);
}

static void begin(void)
{
    int callers_errno = errno;
    struct callers_environment callers = tbk_environment_enter();
    if (tbk_checkpoint_settings(&writer.settings)) {
        tbk_checkpoint_writer_begin(&writer);
        note_failure(writer.settings.folder_error);
    }
    if (writer.settings.is_usable &&
        !(helper = tbk_private_helper_start("timebook-saver", take_checkpoint)))
        note_failure(errno);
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

static void begin_for(struct tbk_book *book)
{
    if (book == &tbk_default_book)
        tbk_private_begin_checkpoints();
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
    if (tbk_private_leaving_obstacle())
        return tbk_private_leaving_obstacle();
    if (!tbk_helper_finish(helper, SECONDS_TO_WAIT_AT_EXIT, &writer.is_writing))
        return "it waited for a lock or a disk that did not come free";
    return writer.lacked_timing_thread ? "the timing thread is stuck in a call of timebook" : NULL;
}

__attribute__((destructor)) static void end(void)
{
    const char *reason = tbk_helper_is_beside(helper) ? await_last_checkpoint() : NULL;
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

static void add_troubles(struct snapshot *snapshot)
{
    struct profile *profile = snapshot->profile;
    if (writer.settings.has_bad_interval)
        add_trouble(profile,
                    "TIMEBOOK_CHECKPOINT_SECONDS must be a number of at least 0.001, so the "
                    "interval is 10 s",
                    1);
    uint64_t failures = __atomic_load_n(&troubles.failures, __ATOMIC_ACQUIRE);
    if (failures == 0)
        return;
    char cause[TBK_MAX_NAME], text[128];
    snprintf(cause, sizeof cause, "cannot write to %.800s: %s", writer.settings.folder,
             strerror_r(SHARED_GET(troubles.cause), text, sizeof text));
    add_trouble(profile, cause, (double)failures);
}

const struct recorder tbk_checkpoints_recorder = {.asked_to_start = begin_for,
                                                  .finishes = add_troubles};
