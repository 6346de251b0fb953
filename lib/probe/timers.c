#include "probe/timers.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "private.h"
#include "probe/handler.h"
#include "shared.h"

/* Linux tells nobody of a new thread, so a helper looks: soon again while threads come and go. */
enum { SHORTEST_PAUSE = 500000, LONGEST_PAUSE = 64000000, MAX_THREADS = 4096 };

struct timer {
    pid_t thread;
    bool is_seen;
    int file; /* of the perf event, or -1 */
    uint64_t event;
    timer_t posix;
};

/* The helper's, while there is one. */
static struct {
    struct timer all[MAX_THREADS];
    size_t count;
    uint64_t nanoseconds, pause;
    bool avoids_perf, fell_back;
    struct helper *helper;
} timers;

static bool start_perf(struct timer *timer)
{
    struct perf_event_attr attributes = {.size = sizeof attributes,
                                         .type = PERF_TYPE_SOFTWARE,
                                         .config = PERF_COUNT_SW_TASK_CLOCK,
                                         .sample_period = timers.nanoseconds,
                                         .disabled = 1,
                                         .exclude_kernel = 1,
                                         .exclude_hv = 1};
    int file =
        (int)syscall(SYS_perf_event_open, &attributes, timer->thread, -1, -1, PERF_FLAG_FD_CLOEXEC);
    if (file < 0)
        return false;
    struct rlimit files = {0};
    getrlimit(RLIMIT_NOFILE, &files);
    errno = EMFILE; /* half of them are left to the program */
    if ((rlim_t)file > files.rlim_cur / 2 ||
        fcntl(file, F_SETOWN_EX, &(struct f_owner_ex){F_OWNER_TID, timer->thread}) != 0 ||
        fcntl(file, F_SETSIG, PROBE_SIGNAL) != 0 || fcntl(file, F_SETFL, O_ASYNC) != 0 ||
        ioctl(file, PERF_EVENT_IOC_ID, &timer->event) != 0 ||
        ioctl(file, PERF_EVENT_IOC_ENABLE, 0) != 0) {
        int cause = errno;
        close(file);
        errno = cause;
        return false;
    }
    timer->file = file;
    return true;
}

/* It can fire only at the kernel's ticks. */
static bool start_posix(struct timer *timer)
{
    enum { USER_TIME_OF_THREAD = 5 }; /* Linux makes such a clock's id from the thread's and this */
    clockid_t clock = (clockid_t)(~(unsigned)timer->thread << 3 | USER_TIME_OF_THREAD);
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = PROBE_SIGNAL,
                             .sigev_value.sival_ptr = &timers};
    event._sigev_un._tid = timer->thread;
    if (timer_create(clock, &event, &timer->posix) != 0)
        return false;
    struct timespec interval = {(time_t)(timers.nanoseconds / 1000000000),
                                (long)(timers.nanoseconds % 1000000000)};
    timer_settime(timer->posix, 0, &(struct itimerspec){interval, interval}, NULL);
    return true;
}

/* The program may have closed the file, and have one of its own under that number. */
static bool still_has_file(const struct timer *timer)
{
    uint64_t event = 0;
    return timer->file >= 0 && fcntl(timer->file, F_GETSIG) == PROBE_SIGNAL &&
           ioctl(timer->file, PERF_EVENT_IOC_ID, &event) == 0 && event == timer->event;
}

static void stop(const struct timer *timer)
{
    if (timer->file < 0) {
        timer_delete(timer->posix);
    } else if (still_has_file(timer)) {
        ioctl(timer->file, PERF_EVENT_IOC_DISABLE, 0); /* a child may hold it open */
        close(timer->file);
    }
}

/* Threads are listed in the order of their creation, as the timers are, so the search is short. */
static bool note_thread(pid_t thread, size_t *next)
{
    for (size_t tried = 0; tried < timers.count; tried++) {
        struct timer *timer = &timers.all[(*next)++ % timers.count];
        if (timer->thread == thread) {
            timer->is_seen = true;
            return false;
        }
    }
    struct timer timer = {thread, true, -1, 0, NULL};
    if (timers.count == MAX_THREADS)
        return false;
    if (timers.avoids_perf || !start_perf(&timer)) {
        bool has_ended = !timers.avoids_perf && errno == ESRCH;
        if (has_ended || !start_posix(&timer))
            return false;
        SHARED_SET(timers.fell_back, true);
    }
    timers.all[timers.count++] = timer;
    return true;
}

/* Gives whether there were new threads. */
static bool follow_threads(pid_t left_out)
{
    DIR *folder = opendir("/proc/self/task");
    if (!folder)
        return false;
    bool has_new = false;
    size_t next = 0, kept = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        has_new |= thread > 0 && thread != left_out && note_thread(thread, &next);
    }
    closedir(folder);
    for (struct timer *timer = timers.all; timer < timers.all + timers.count; timer++) {
        bool is_seen = timer->is_seen;
        timer->is_seen = false;
        if (is_seen)
            timers.all[kept++] = *timer;
        else
            stop(timer);
    }
    timers.count = kept;
    return has_new;
}

static uint64_t look_for_threads(bool is_last)
{
    bool goes_on = !is_last && tbk_handler_is_in_place();
    while (!goes_on && timers.count > 0)
        stop(&timers.all[--timers.count]);
    bool has_new = goes_on && follow_threads((pid_t)syscall(SYS_gettid));
    timers.pause = has_new                        ? SHORTEST_PAUSE
                   : timers.pause < LONGEST_PAUSE ? 2 * timers.pause
                                                  : timers.pause;
    return timers.pause;
}

bool tbk_timers_start(uint64_t nanoseconds)
{
    const char *wish = getenv("TIMEBOOK_PROBE_TIMER");
    timers.avoids_perf = wish && strcmp(wish, "posix") == 0;
    timers.nanoseconds = nanoseconds;
    timers.pause = SHORTEST_PAUSE;
    SHARED_SET(timers.fell_back, false);
    if (follow_threads(0))
        timers.helper = tbk_private_helper_start("timebook-probe", look_for_threads);
    if (!timers.helper)
        tbk_timers_stop();
    return timers.helper != NULL;
}

void tbk_timers_stop(void)
{
    tbk_private_helper_stop(timers.helper, 0);
    timers.helper = NULL;
    while (timers.count > 0)
        stop(&timers.all[--timers.count]);
}

/* The events are the parent's, and must stay on. */
void tbk_timers_forget(void)
{
    for (; timers.count > 0; timers.count--)
        if (still_has_file(&timers.all[timers.count - 1]))
            close(timers.all[timers.count - 1].file);
    timers.helper = NULL;
}

bool tbk_timers_fell_back(void)
{
    return SHARED_GET(timers.fell_back);
}

uint64_t tbk_timers_intervals(const siginfo_t *signal)
{
    if (signal->si_code == SI_TIMER && signal->si_value.sival_ptr == &timers)
        return 1 + (uint64_t)signal->si_overrun;
    return signal->si_code == POLL_IN;
}
