#include "features/checkpoints/writer.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "features/checkpoints/open_frames.h"
#include "features/checkpoints/sheets.h"
#include "os/environment.h"
#include "profile/core_sheets.h"
#include "profile/json.h"
#include "profile/plan.h"
#include "snapshot/snapshot.h"

static double seconds_since_1970(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* A process on its own is a run of its own. */
static void describe(struct checkpoint_writer *writer, struct profile *profile, bool is_by_mpi,
                     bool has_ended)
{
    struct run *run = &profile->run;
    struct stat space = {0};
    stat(PID_SPACE, &space);
    run->checkpoint = (struct checkpoint){writer->began,
                                          seconds_since_1970(),
                                          writer->settings.interval,
                                          tbk_seconds_still(&writer->progress, profile),
                                          (double)space.st_ino,
                                          (int)getpid(),
                                          is_by_mpi,
                                          false,
                                          has_ended};
    memcpy(run->id, writer->job.id, sizeof run->id);
    if (run->id[0] == '\0' && run->world_size == 1)
        snprintf(run->id, sizeof run->id, "%s-%d-%.0f", run->host, run->checkpoint.pid,
                 writer->began);
}

/* The name keeps it from replacing the file of an earlier run, or of another process of the rank.
 * It changes if MPI corrects the launcher's word. */
static bool write_file(struct checkpoint_writer *writer, const struct profile *profile)
{
    const struct run *run = &profile->run;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/run%08x-rank%d-pid%d.json", writer->settings.folder,
             (unsigned)tbk_hash(run->id, strlen(run->id)), run->rank, run->checkpoint.pid);
    struct buffer text = {0};
    tbk_json_profile(&text, profile);
    errno = ENOMEM;
    SHARED_SET(writer->is_writing, true);
    bool is_written = !text.failed && tbk_write_file(path, &text);
    SHARED_SET(writer->is_writing, false);
    int cause = errno;
    tbk_buffer_release(&text);
    if (is_written && strcmp(path, writer->path) != 0) {
        unlink(writer->path);
        memcpy(writer->path, path, sizeof path);
    }
    errno = cause;
    return is_written;
}

int tbk_checkpoint_write(struct checkpoint_writer *writer, bool is_last)
{
    struct callers_environment callers = tbk_environment_enter();
    bool is_by_mpi;
    struct profile *profile =
        tbk_snapshot_from_outside(&tbk_default_book, tbk_job_known_place(&is_by_mpi));
    bool lacks_timing_thread = false;
    if (profile) {
        profile->incomplete |= !is_last;
        describe(writer, profile, is_by_mpi, is_last);
        /* A timing thread that is stuck in a write has no figures, so the last file stays. */
        lacks_timing_thread = !tbk_open_frames_snapshot(profile) ||
                              tbk_profile_account(profile, WHOLE_NAME) == NO_ROW;
        profile = tbk_plan_alone(profile);
    }
    writer->lacked_timing_thread = lacks_timing_thread && profile && !profile->failed;
    int cause = !profile || profile->failed                          ? ENOMEM
                : lacks_timing_thread || write_file(writer, profile) ? 0
                                                                     : errno;
    tbk_profile_destroy(profile);
    tbk_environment_leave(&callers);
    return cause;
}

void tbk_checkpoint_writer_begin(struct checkpoint_writer *writer)
{
    writer->began = seconds_since_1970();
    tbk_snapshot_look_around();
    tbk_job_describe(&writer->job);
}
