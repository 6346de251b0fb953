#include "pmpi/run.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "private.h"
#include "run_protocol.h"

static bool is_on;
static pid_t first_process, mpi_process;
static char claim_path[64], profile_path[PATH_MAX];

/* Many programs close standard error as they exit, before the report. */
static int saved_error = -1;
static struct stat saved_error_status;

void tbk_run_read_order(void)
{
    const char *order = getenv(RUN_VARIABLE);
    if (!order)
        return;
    char *rest;
    first_process = (pid_t)strtol(order, &rest, 10);
    long claim = strtol(rest, &rest, 10);
    snprintf(claim_path, sizeof claim_path, "/proc/%ld/fd/%ld", (long)first_process, claim);
    snprintf(profile_path, sizeof profile_path, "%s", rest + (*rest == ' '));
    is_on = true;
}

void tbk_run_begin(void)
{
    if (!is_on)
        return;
    if (getpid() == first_process && fstat(STDERR_FILENO, &saved_error_status) == 0)
        saved_error = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, RUN_LOWEST_FD);
    tbk_private_start_unasked();
    if (getpid() == first_process)
        tbk_private_begin_checkpoints();
}

/* The program may have closed it, and have a file of its own under that number. */
static bool claim_exists(void)
{
    static const char expected[] = "/memfd:" RUN_CLAIM_NAME " ";
    char target[sizeof expected] = "";
    return readlink(claim_path, target, sizeof target - 1) > 0 && strcmp(target, expected) == 0;
}

void tbk_run_silence_wrapper(void)
{
    if (is_on && claim_exists() && truncate(claim_path, 1) != 0)
        return; /* at worst it reports too */
}

void tbk_run_claim(void)
{
    if (!is_on)
        return;
    mpi_process = getpid();
    unsetenv(RUN_VARIABLE);
    tbk_private_begin_checkpoints();
    tbk_run_silence_wrapper();
}

static const char *wanted_path(void)
{
    return profile_path[0] != '\0' ? profile_path : NULL;
}

void tbk_run_report_over_ranks(void)
{
    if (mpi_process != getpid())
        return;
    fflush(stdout); /* the report comes last, where both go to one place */
    tbk_private_report(true, stderr, wanted_path());
}

bool tbk_run_owes_report(void)
{
    struct stat status;
    return getpid() == first_process && mpi_process == 0 &&
           !(claim_exists() && stat(claim_path, &status) == 0 && status.st_size > 0);
}

int tbk_run_error_descriptor(void)
{
    struct stat status;
    bool still_saved = fstat(saved_error, &status) == 0 &&
                       status.st_dev == saved_error_status.st_dev &&
                       status.st_ino == saved_error_status.st_ino;
    return still_saved ? saved_error : STDERR_FILENO;
}

void tbk_run_report_alone(void)
{
    FILE *out = fdopen(dup(tbk_run_error_descriptor()), "w");
    tbk_private_report(false, out ? out : stderr, wanted_path());
    if (out)
        fclose(out);
}
