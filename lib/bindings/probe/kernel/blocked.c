#include "bindings/probe/kernel/blocked.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "bindings/probe/kernel/sleeping_stack.h"
#include "bindings/probe/tree.h"
#include "bindings/probe/unwinding/unwind.h"
#include "core/os/system_clocks.h"
#include "record/sampling/private.h"

/* Each look takes the core from a rank for some microseconds. So looks become rarer for as long as
 * the thread is not found asleep. Nearly every program sleeps as it starts, which is forgotten
 * sooner. */
enum { SHORTEST_PERIOD = 4065000, BUSY_PER_PERIOD = 64, BUSY_PER_PERIOD_AT_START = 8 };

/* In nanoseconds. */
static struct {
    char path[sizeof "/proc/self/task/-2147483648/syscall"];
    pid_t thread;
    pthread_t handle;
    clockid_t cpu_clock;
    uint64_t period, due;
    uint64_t last_look, cpu_time, busy_since;
    uint64_t off_cpu;     /* since then */
    long sleeps;          /* of the whole process, at the last look */
    bool has_slept_again; /* after looks had become rare */
} watch;

void tbk_blocked_watch(uint64_t interval_nanoseconds)
{
    watch.thread = (pid_t)syscall(SYS_gettid);
    snprintf(watch.path, sizeof watch.path, "/proc/self/task/%d/syscall", (int)watch.thread);
    watch.handle = pthread_self();
    pthread_getcpuclockid(watch.handle, &watch.cpu_clock);
    watch.period = interval_nanoseconds > SHORTEST_PERIOD ? interval_nanoseconds : SHORTEST_PERIOD;
    watch.busy_since = watch.last_look = raw_nanoseconds_on(CLOCK_MONOTONIC);
    watch.cpu_time = raw_nanoseconds_on(watch.cpu_clock);
    watch.off_cpu = 0;
    watch.has_slept_again = false;
    watch.due = watch.last_look + nanoseconds_until(watch.period);
}

static bool has_not_run(void)
{
    return raw_nanoseconds_on(watch.cpu_clock) == watch.cpu_time;
}

struct sleep {
    long call; /* -1 in a page fault, or if the thread is stopped */
    uintptr_t first_argument;
    struct sleeper at;
};

/* The file says "running", or has the call, any arguments, the stack pointer and the address. The
 * address is 0 if the thread does not sleep. */
static struct sleep read_sleep(void)
{
    char text[256] = "", *next;
    int file = open(watch.path, O_RDONLY | O_CLOEXEC);
    struct sleep sleep = {.at.has_not_run = has_not_run};
    if (file < 0)
        return sleep;
    bool is_read = read(file, text, sizeof text - 1) > 0;
    close(file);
    sleep.call = strtol(text, &next, 10);
    sleep.first_argument = (uintptr_t)strtoull(next, NULL, 16);
    for (; is_read && (next = strchr(next, ' ')); next++) {
        sleep.at.stack_pointer = sleep.at.address;
        sleep.at.address = (uintptr_t)strtoull(next, NULL, 16);
    }
    return sleep;
}

/* By its name, since to ask the file itself could block this thread too. */
static bool is_file(uintptr_t descriptor)
{
    char path[sizeof watch.path + sizeof "/4294967295"], name[sizeof "/dev/"] = "";
    snprintf(path, sizeof path, "/proc/self/task/%d/fd/%u", (int)watch.thread,
             (unsigned)descriptor);
    return readlink(path, name, sizeof name - 1) > 0 && name[0] == '/' &&
           strcmp(name, "/dev/") != 0;
}

static bool is_for_file(const struct sleep *sleep)
{
    static const long always[] = {
#ifdef SYS_open
        SYS_open,      SYS_stat,      SYS_lstat,      SYS_access,    SYS_mkdir,
        SYS_rename,    SYS_unlink,
#endif
        SYS_pread64,   SYS_pwrite64,  SYS_preadv,     SYS_pwritev,   SYS_fsync,
        SYS_fdatasync, SYS_sync,      SYS_syncfs,     SYS_msync,     SYS_openat,
        SYS_close,     SYS_fstat,     SYS_newfstatat, SYS_faccessat, SYS_getdents64,
        SYS_ftruncate, SYS_fallocate, SYS_mkdirat,    SYS_renameat2, SYS_unlinkat};
    long call = sleep->call;
    for (size_t i = 0; i < sizeof always / sizeof *always; i++)
        if (call == always[i])
            return true;
    return (call == SYS_read || call == SYS_write || call == SYS_readv || call == SYS_writev) &&
           is_file(sleep->first_argument);
}

static void book(const struct sleep *sleep, uint64_t nanoseconds)
{
    uint32_t stack = sleep->call < 0 ? NO_NODE : tbk_node_of_sleeper(&sleep->at, watch.handle),
             node = tbk_probe_child(ROOT_OF_SLEEPS, tbk_unwind_leaf(sleep->at.address));
    if (node == NO_NODE)
        return;
    tbk_probe_count(node, nanoseconds);
    tbk_private_charge_probe(node, nanoseconds);
    tbk_probe_count_mark(stack, is_for_file(sleep) ? MARK_FILE_WAIT : MARK_BLOCKED, nanoseconds);
}

static uint64_t present_period(void)
{
    uint64_t busy = watch.last_look - watch.busy_since;
    return period_up_to(busy / (watch.has_slept_again ? BUSY_PER_PERIOD : BUSY_PER_PERIOD_AT_START),
                        watch.period);
}

/* The time since the last look in which the thread did not run. */
static uint64_t take_time_off_cpu(uint64_t time)
{
    uint64_t cpu_time = raw_nanoseconds_on(watch.cpu_clock), elapsed = time - watch.last_look,
             ran = cpu_time > watch.cpu_time ? cpu_time - watch.cpu_time : 0,
             off_cpu = elapsed > ran ? elapsed - ran : 0;
    watch.cpu_time = cpu_time;
    watch.last_look = time;
    return off_cpu;
}

/* Short sleeps are seldom caught, however much time they take. A few are the helpers' own. */
static bool has_slept_often(void)
{
    enum { MANY = 24 };
    struct rusage usage = {0};
    long before = watch.sleeps;
    getrusage(RUSAGE_SELF, &usage);
    watch.sleeps = usage.ru_nvcsw;
    return watch.sleeps - before >= MANY;
}

/* A late look stands for all periods since the last, but a rare one for no more than the thread
 * has been off the CPU. The file is dear, and tells nothing of a thread that has run nearly all the
 * time. */
static void look(uint64_t time)
{
    enum { OFF_ONE_IN = 64, OFTEN_OFF_ONE_IN = 16 };
    bool is_rare = present_period() > watch.period;
    uint64_t passed = time - watch.last_look, off_cpu = take_time_off_cpu(time);
    watch.off_cpu += off_cpu;
    struct sleep sleep = off_cpu > passed / OFF_ONE_IN ? read_sleep() : (struct sleep){0};
    bool naps = has_slept_often() && off_cpu > passed / OFTEN_OFF_ONE_IN;
    if (sleep.at.address == 0 && !naps)
        return;
    if (sleep.at.address != 0)
        book(&sleep, is_rare && watch.off_cpu < passed ? watch.off_cpu : passed);
    watch.off_cpu = 0;
    watch.has_slept_again |= is_rare;
    watch.busy_since = time;
}

uint64_t tbk_blocked_look(uint64_t helpers_period)
{
    uint64_t time = raw_nanoseconds_on(CLOCK_MONOTONIC);
    if (time >= watch.due) {
        watch.due = time + nanoseconds_until(watch.period);
        look(time);
    }
    uint64_t period = present_period();
    return period < helpers_period ? time + nanoseconds_until(period) : UINT64_MAX;
}
