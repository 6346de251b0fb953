#include "bindings/probe/timers.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "bindings/probe/hardware/counters.h"
#include "bindings/probe/kernel/blocked.h"
#include "bindings/probe/kernel/interruption.h"
#include "bindings/probe/kernel/kernel_timer.h"
#include "bindings/probe/perf_timer.h"
#include "bindings/probe/reentry.h"
#include "bindings/probe/rhythm.h"
#include "bindings/probe/signals.h"
#include "bindings/probe/young_threads.h"
#include "core/base/shared.h"
#include "core/os/helper.h"

/* Linux tells nobody of a new thread, so a helper looks: soon again while threads come and go. */
enum { SHORTEST_PAUSE = 500000, INTERVALS_PER_PAUSE = 8, MAX_THREADS = 4096 };

enum { NO_DESCRIPTOR = -1 };

struct timer {
    pid_t thread;
    bool is_seen;
    void *perf; /* or NULL */
    int posix;
    int descriptor; /* of `perf`, among the helper's own files */
};

/* The helper's, while there is one. */
static struct {
    struct timer all[MAX_THREADS];
    size_t count;
    uint64_t nanoseconds, pause, look_due;
    uint64_t until_queue_check, looks;
    nlink_t links;     /* of the folder of threads, when it was last listed */
    uint64_t computed; /* by the busiest thread */
    pid_t keeper;      /* the helper's thread, if descriptors may be kept among its files */
    int folder;        /* that of the threads, among those files */
    int stopgap;       /* the starter's tick timer, until the helper has listed the threads */
    bool avoids_perf, fell_back, must_restart, has_one_stretch, has_room_for_young;
    bool expects_rhythm, has_rhythm, lacks_descriptors;
    struct helper *helper;
} timers = {.stopgap = NO_TICK_TIMER};

static void stop(const struct timer *timer)
{
    if (timer->descriptor != NO_DESCRIPTOR)
        close(timer->descriptor);
    if (timer->perf)
        tbk_perf_timer_stop(timer->perf);
    else
        tbk_tick_timer_stop(timer->posix);
}

static void end_stopgap(void)
{
    if (timers.stopgap != NO_TICK_TIMER)
        tbk_tick_timer_stop(timers.stopgap);
    timers.stopgap = NO_TICK_TIMER;
}

static void stop_all(void)
{
    end_stopgap();
    tbk_young_threads_allow(0);
    tbk_kernel_timer_stop();
    tbk_perf_timers_close_all();
    while (timers.count > 0)
        stop(&timers.all[--timers.count]);
    timers.links = 0;
    timers.lacks_descriptors = false;
}

/* The helper needs a few for other files. */
static void keep_descriptor_if_low(struct timer *timer)
{
    struct rlimit limit;
    if (timer->descriptor == NO_DESCRIPTOR ||
        (timer->descriptor < TIMERS_ON_BEAT && getrlimit(RLIMIT_NOFILE, &limit) == 0 &&
         (rlim_t)timer->descriptor + 8 < limit.rlim_cur))
        return;
    close(timer->descriptor);
    timer->descriptor = NO_DESCRIPTOR;
}

/* A thread that is found later is at no particular point of its work. */
static bool start(struct timer *timer, bool is_from_start)
{
    uint64_t first = is_from_start && !timers.has_one_stretch
                         ? tbk_first_interval(timers.nanoseconds)
                         : timers.nanoseconds;
    if (!timers.avoids_perf) {
        timer->perf = tbk_perf_timer_start(timer->thread, first, timers.nanoseconds,
                                           timers.keeper ? &timer->descriptor : NULL);
        keep_descriptor_if_low(timer);
        if (timer->perf || errno == ESRCH)
            return timer->perf != NULL;
    }
    timer->posix = tbk_tick_timer_start(timer->thread, timers.nanoseconds);
    if (timer->posix == NO_TICK_TIMER)
        return false;
    SHARED_SET(timers.fell_back, true);
    return true;
}

/* Threads are listed in the order of their creation, as the timers are, so the search is short. */
static bool note_thread(pid_t thread, size_t *next, bool is_from_start)
{
    for (size_t tried = 0; tried < timers.count; tried++) {
        struct timer *timer = &timers.all[(*next)++ % timers.count];
        if (timer->thread == thread) {
            timer->is_seen = true;
            return false;
        }
    }
    struct timer timer = {thread, true, NULL, NO_TICK_TIMER, NO_DESCRIPTOR};
    if (timers.count == MAX_THREADS || tbk_is_young(thread) || !start(&timer, is_from_start))
        return false;
    timers.all[timers.count++] = timer;
    return true;
}

/* It was listed before it had set itself up, or is timebook's own. */
static bool needs_no_timer(pid_t thread)
{
    for (size_t i = 0; i < timers.count; i++)
        if (timers.all[i].thread == thread)
            return true;
    return tbk_private_is_helper(thread);
}

/* Gives whether there were new threads. */
static bool follow_threads(bool is_from_start)
{
    DIR *folder = opendir("/proc/self/task");
    if (!folder)
        return false;
    tbk_young_threads_release(needs_no_timer);
    bool has_new = false;
    size_t next = 0, kept = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        has_new |= thread > 0 && !tbk_private_is_helper(thread) &&
                   note_thread(thread, &next, is_from_start);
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

/* A thread that blocks the signal behind libc's back lets it pile up. A POSIX timer has its own
 * place in the queue, and needs only that one. Returns whether timers must give way to those. */
static bool is_queue_filling_up(void)
{
    enum { SECOND = 1000000000, FEWEST_INTERVALS = 100 };
    uint64_t period = FEWEST_INTERVALS * timers.nanoseconds;
    period = period > SECOND ? period : SECOND;
    bool is_due = !timers.avoids_perf && timers.until_queue_check <= timers.pause;
    timers.until_queue_check = is_due ? period : timers.until_queue_check - timers.pause;
    bool is_filling_up =
        is_due && !tbk_signal_queue_has_room((double)period / (double)timers.nanoseconds);
    timers.avoids_perf |= is_filling_up;
    timers.has_room_for_young &= !is_filling_up;
    return is_filling_up;
}

/* Under `timebook run`, nearly every new thread is a young one, and the rest change the count. */
static bool may_threads_have_changed(void)
{
    enum { LOOKS_PER_LIST = 32 };
    struct stat folder = {0};
    if (!timers.keeper || fstat(timers.folder, &folder) != 0)
        return true;
    bool may = folder.st_nlink != timers.links || timers.looks % LOOKS_PER_LIST == 0 ||
               tbk_young_threads_exist();
    timers.links = folder.st_nlink;
    return may;
}

/* ---- The rhythm ---- */

/* A helper that has stepped out has lost its files, though not the timers. */
static void note_keeper(pid_t keeper)
{
    if (keeper == timers.keeper)
        return;
    for (size_t i = 0; i < timers.count; i++)
        timers.all[i].descriptor = NO_DESCRIPTOR;
    timers.keeper = keeper;
    timers.folder = keeper ? open("/proc/self/task", O_PATH | O_CLOEXEC) : NO_DESCRIPTOR;
    timers.lacks_descriptors = keeper != 0 && timers.count > 0;
}

static void return_to_beat(void)
{
    uint64_t now = raw_nanoseconds_on(CLOCK_REALTIME);
    if (!tbk_rhythm_is_chance(now, timers.nanoseconds))
        return;
    if (timers.lacks_descriptors && !timers.avoids_perf)
        SHARED_SET(timers.must_restart, true);
    for (const struct timer *timer = timers.all; timer < timers.all + timers.count; timer++)
        if (timer->descriptor != NO_DESCRIPTOR &&
            tbk_rhythm_restarts(timer->descriptor, now, timers.nanoseconds))
            tbk_perf_timer_restart(timer->descriptor, timers.nanoseconds);
}

/* It asks one thread at each look. */
static uint64_t interval_wanted(void)
{
    if (!timers.has_rhythm || timers.count == 0 || timers.nanoseconds == LONGEST_DEFAULT_INTERVAL)
        return timers.nanoseconds;
    uint64_t computed = raw_nanoseconds_on(
        clock_of_thread(timers.all[timers.looks % timers.count].thread, EXACT_TIME));
    timers.computed = computed > timers.computed ? computed : timers.computed;
    return tbk_rhythm_interval(timers.computed);
}

/* ---- The helper ---- */

static uint64_t longest_pause(void)
{
    uint64_t interval = timers.has_rhythm ? timers.nanoseconds : BEAT;
    return period_up_to(INTERVALS_PER_PAUSE * interval, BEAT);
}

/* Returns the pause until the next look. */
static uint64_t look_after_timers(bool is_last)
{
    if (timers.keeper && !is_last)
        return_to_beat();
    bool goes_on = !is_last && tbk_signal_check();
    uint64_t interval = interval_wanted();
    bool restarts = !goes_on || is_queue_filling_up() || interval != timers.nanoseconds ||
                    __atomic_exchange_n(&timers.must_restart, false, __ATOMIC_RELAXED);
    if (restarts)
        stop_all();
    if (!goes_on)
        return longest_pause();
    SHARED_SET(timers.nanoseconds, interval);
    timers.looks++;
    if (timers.has_room_for_young)
        tbk_young_threads_allow(interval);
    tbk_kernel_timer_adjust();
    bool has_new = may_threads_have_changed() && follow_threads(false) && !restarts;
    end_stopgap();
    if (!timers.avoids_perf && !timers.fell_back)
        tbk_interruption_try();
    uint64_t longest = longest_pause();
    timers.pause = has_new                      ? SHORTEST_PAUSE
                   : 2 * timers.pause < longest ? 2 * timers.pause
                                                : longest;
    return timers.pause < BEAT ? timers.pause : nanoseconds_until(period_up_to(timers.pause, BEAT));
}

static uint64_t take_step(bool is_last)
{
    enum { NEARLY = 20000 }; /* two pauses to one beat end in the same step */
    mute_hooks();
    /* With several stretches, first intervals have the program's descriptors. */
    pid_t own_files = timers.has_one_stretch ? tbk_private_helper_leave_files() : 0;
    note_keeper(timers.has_rhythm ? own_files : 0);
    if (is_last || raw_nanoseconds_on(CLOCK_MONOTONIC) + NEARLY >= timers.look_due) {
        uint64_t pause = look_after_timers(is_last);
        timers.look_due = raw_nanoseconds_on(CLOCK_MONOTONIC) + pause;
    }
    uint64_t due = is_last ? 0 : tbk_blocked_look(longest_pause()),
             now = raw_nanoseconds_on(CLOCK_MONOTONIC);
    due = due < timers.look_due ? due : timers.look_due;
    if (own_files) {
        tbk_counters_step(due > now ? due - now : 0, is_last);
        now = raw_nanoseconds_on(CLOCK_MONOTONIC);
    }
    unmute_hooks();
    return due > now ? due - now : 0;
}

void tbk_timers_expect_one_stretch(bool has_rhythm)
{
    timers.has_one_stretch = true;
    timers.expects_rhythm = has_rhythm;
}

bool tbk_timers_start(uint64_t nanoseconds)
{
    const char *wish = getenv("TIMEBOOK_PROBE_TIMER");
    timers.avoids_perf = wish && strcmp(wish, "posix") == 0;
    SHARED_SET(timers.nanoseconds, nanoseconds);
    timers.pause = SHORTEST_PAUSE;
    timers.look_due = timers.until_queue_check = timers.computed = 0;
    timers.keeper = 0;
    SHARED_SET(timers.has_rhythm, timers.expects_rhythm);
    timers.expects_rhythm = false;
    timers.has_room_for_young = tbk_signal_queue_has_room(MAX_YOUNG_THREADS);
    is_queue_filling_up();
    tbk_young_threads_allow(timers.has_room_for_young ? nanoseconds : 0);
    tbk_blocked_watch(nanoseconds);
    tbk_kernel_timer_watch(nanoseconds);
    SHARED_SET(timers.fell_back, false);
    /* The first perf timer on a host takes some 20 ms, for which a program need not wait. */
    if (timers.has_rhythm)
        timers.stopgap = tbk_tick_timer_start((pid_t)syscall(SYS_gettid), nanoseconds);
    if (timers.has_rhythm || follow_threads(true) ||
        timers.has_one_stretch) /* whose report says what it missed */
        timers.helper = tbk_private_helper_start("timebook-probe", take_step);
    if (!timers.helper)
        tbk_timers_stop();
    return timers.helper != NULL;
}

void tbk_timers_stop(void)
{
    tbk_private_helper_stop(timers.helper);
    timers.helper = NULL;
    stop_all();
}

void tbk_timers_forget(void)
{
    tbk_young_threads_forget();
    timers.stopgap = NO_TICK_TIMER;
    timers.count = 0;
    timers.helper = NULL;
}

bool tbk_timers_fell_back(void)
{
    return SHARED_GET(timers.fell_back);
}

bool tbk_timers_have_slowed(void)
{
    return SHARED_GET(timers.has_rhythm) && SHARED_GET(timers.nanoseconds) > BEAT;
}

uint64_t tbk_timers_take(const siginfo_t *signal, uint64_t now)
{
    if (is_of_tick_timer(signal))
        return weight_of_tick(signal);
    if (signal->si_code != POLL_IN && signal->si_code != POLL_HUP)
        return 0;
    uint64_t interval = SHARED_GET(timers.nanoseconds);
    if (signal->si_code == POLL_HUP && !tbk_perf_timer_go_on(signal->si_fd, interval))
        SHARED_SET(timers.must_restart, true);
    return SHARED_GET(timers.has_rhythm) ? tbk_rhythm_weigh(signal->si_fd, now, interval)
                                         : interval;
}
