#include "bindings/probe/kernel/kernel_timer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "bindings/probe/unwinding/peek.h"
#include "core/base/shared.h"
#include "core/os/system_clocks.h"
#include "record/resources/private.h"

/* The first release, times 100, that has CONFIG_POSIX_CPU_TIMERS_TASK_WORK. It is no option. */
#if defined(__x86_64__)
enum { FIRST_SAFE_LINUX = 510 };
static const unsigned char system_call[] = {0x0f, 0x05};
#elif defined(__aarch64__)
enum { FIRST_SAFE_LINUX = 516 };
static const unsigned char system_call[] = {0x01, 0x00, 0x00, 0xd4};
#else
enum { FIRST_SAFE_LINUX = 1000000 };
static const unsigned char system_call[1];
#endif

enum { SECOND = 1000000000 };

/* The timer runs while the kernel has one part in so many of about the last second, apart from
 * MPI's own time there. A program's start nearly always has as much, and is forgotten ten times as
 * fast. */
enum { PARTS = 30 };

/* Nanoseconds, by the kernel's ticks. */
struct ticks {
    int64_t all, kernel;
};

/* The helper's. */
static struct {
    pid_t thread; /* 0 if it gets no timer */
    int timer;
    struct ticks last, recent;
    int64_t of_mpi, ring_check_due;
    bool is_past_start;
} watch = {.timer = NO_TICK_TIMER};

/* The handler's. */
static struct {
    bool is_fresh; /* `last` is from before the timer started */
    struct ticks last;
    int64_t interval, unprobed;
    long faults;
} taken;

static struct ticks ticks_since(pid_t thread, struct ticks *last)
{
    int64_t user = (int64_t)raw_nanoseconds_on(clock_of_thread(thread, USER_TICKS)),
            all = (int64_t)raw_nanoseconds_on(clock_of_thread(thread, ALL_TICKS));
    struct ticks gained = {all - last->all, all - user - last->kernel};
    *last = (struct ticks){all, all - user};
    return gained;
}

static bool is_linux_safe(void)
{
    struct utsname system;
    char *minor;
    if (uname(&system) != 0)
        return false;
    long major = strtol(system.release, &minor, 10);
    return *minor == '.' && 100 * major + strtol(minor + 1, NULL, 10) >= FIRST_SAFE_LINUX;
}

void tbk_kernel_timer_watch(uint64_t interval_nanoseconds)
{
    watch.thread = is_linux_safe() ? (pid_t)syscall(SYS_gettid) : 0;
    watch.timer = NO_TICK_TIMER; /* a child of a fork has none */
    watch.recent = (struct ticks){0};
    watch.of_mpi = tbk_private_kernel_time_of_mpi();
    watch.ring_check_due = 0;
    watch.is_past_start = false;
    ticks_since(0, &watch.last);
    SHARED_SET(taken.interval, (int64_t)interval_nanoseconds);
}

/* A wait in io_uring does the work that other calls leave for their return. */
static bool may_use_io_uring(void)
{
    FILE *maps = fopen("/proc/self/maps", "re");
    bool may = !maps;
    for (char line[256]; !may && fgets(line, sizeof line, maps);)
        may = strstr(line, "[io_uring]");
    if (maps)
        fclose(maps);
    return may;
}

static void start(void)
{
    SHARED_SET(taken.is_fresh, true);
    watch.timer = tbk_tick_timer_start_with_kernel(watch.thread);
}

void tbk_kernel_timer_stop(void)
{
    if (watch.timer != NO_TICK_TIMER)
        tbk_tick_timer_stop(watch.timer);
    watch.timer = NO_TICK_TIMER;
}

void tbk_kernel_timer_adjust(void)
{
    if (watch.thread == 0)
        return;
    struct ticks gained = ticks_since(watch.thread, &watch.last), *recent = &watch.recent;
    int64_t of_mpi = tbk_private_kernel_time_of_mpi(),
            memory = watch.is_past_start ? SECOND : SECOND / 10;
    recent->all += gained.all;
    recent->kernel += gained.kernel - (of_mpi - watch.of_mpi);
    watch.of_mpi = of_mpi;
    if (recent->all > memory)
        *recent = (struct ticks){recent->all / 2, recent->kernel / 2};
    bool is_wanted = PARTS * recent->kernel > recent->all;
    watch.is_past_start |= !is_wanted && recent->all >= memory / 2;
    if (is_wanted && watch.last.all >= watch.ring_check_due) {
        watch.ring_check_due = watch.last.all + SECOND;
        watch.thread = may_use_io_uring() ? 0 : watch.thread;
    }
    watch.thread = gained.all < 0 ? 0 : watch.thread; /* it has ended */
    if (!is_wanted || watch.thread == 0)
        tbk_kernel_timer_stop();
    else if (watch.timer == NO_TICK_TIMER)
        start();
}

static bool follows_system_call(uintptr_t address)
{
    unsigned char code[sizeof system_call] = {0};
    bool does = tbk_peek(address - sizeof code, code, sizeof code);
    for (size_t i = 0; i < sizeof code; i++)
        does &= code[i] == system_call[i];
    return does;
}

static bool has_faulted(void)
{
    struct rusage usage;
    long before = taken.faults;
    if (syscall(SYS_getrusage, RUSAGE_THREAD, &usage) == 0)
        taken.faults = usage.ru_minflt + usage.ru_majflt;
    return taken.faults != before;
}

/* Interrupts are kernel time too, but none of the code that they hit. */
uint64_t tbk_kernel_timer_take(uintptr_t address, enum mark *mark)
{
    struct ticks gained = ticks_since(0, &taken.last);
    if (__atomic_exchange_n(&taken.is_fresh, false, __ATOMIC_RELAXED) ||
        2 * gained.kernel <= gained.all)
        return 0;
    taken.unprobed += gained.kernel;
    int64_t nanoseconds = taken.unprobed;
    if (nanoseconds < SHARED_GET(taken.interval) / 2)
        return 0;
    taken.unprobed = 0;
    *mark = follows_system_call(address) ? MARK_KERNEL : MARK_FAULT;
    return has_faulted() || *mark == MARK_KERNEL ? (uint64_t)nanoseconds : 0;
}
