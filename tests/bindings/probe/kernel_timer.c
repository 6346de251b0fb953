/* When the timer for kernel time runs, on made-up clocks. */
#include "core/os/system_clocks.h"
#include "tap.h"

static uint64_t user_time, kernel_time, time_of_mpi;

#define raw_nanoseconds_on(clock) ((clock) % 2 == 0 ? user_time + kernel_time : user_time)
// NOLINTNEXTLINE(bugprone-suspicious-include): no library exports it
#include "bindings/probe/kernel/kernel_timer.c"

int64_t tbk_private_kernel_time_of_mpi(void)
{
    return (int64_t)time_of_mpi;
}

int tbk_tick_timer_start_with_kernel(pid_t thread)
{
    return thread;
}

void tbk_tick_timer_stop(int timer)
{
    (void)timer;
}

bool tbk_peek(uintptr_t address, void *out, size_t size)
{
    (void)address, (void)out, (void)size;
    return false;
}

enum cause { NONE, OF_PROGRAM, OF_MPI };

/* Returns the milliseconds for which the timer ran. Any kernel time is a fifth of all. */
static int run_for(int milliseconds, enum cause kind)
{
    enum { LOOK = 20, MILLISECOND = 1000000 };
    int with_timer = 0;
    for (int passed = 0; passed < milliseconds; passed += LOOK) {
        with_timer += watch.timer != NO_TICK_TIMER ? LOOK : 0;
        uint64_t in_kernel = kind == NONE ? 0 : LOOK * MILLISECOND / 5;
        user_time += (uint64_t)LOOK * MILLISECOND - in_kernel;
        kernel_time += in_kernel;
        time_of_mpi += kind == OF_MPI ? in_kernel : 0;
        tbk_kernel_timer_adjust();
    }
    return with_timer;
}

int main(void)
{
    if (!is_linux_safe()) {
        tap_skip("the timer for kernel time", "this kernel gets none");
        return tap_done();
    }
    tbk_kernel_timer_watch(BEAT);
    ok(run_for(1000, OF_PROGRAM) > 900, "it runs while the program has much kernel time");
    ok(run_for(2000, NONE) < 300, "it stops soon after the program's start");
    ok(run_for(2000, OF_MPI) == 0, "MPI's own kernel time does not start it");
    run_for(1000, OF_PROGRAM);
    ok(run_for(600, NONE) == 600, "kernel time that comes later is expected again");
    return tap_done();
}
