#include "bare_timer.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

static int event = -1;
static volatile sig_atomic_t signals;

static void count_signal(int number)
{
    (void)number;
    signals++;
}

bool bare_timer_start(int per_second)
{
    struct perf_event_attr attributes = {.size = sizeof attributes,
                                         .type = PERF_TYPE_SOFTWARE,
                                         .config = PERF_COUNT_SW_TASK_CLOCK,
                                         .sample_period = 1000000000U / (unsigned)per_second,
                                         .exclude_kernel = 1};
    signals = 0;
    sigaction(SIGIO, &(struct sigaction){.sa_handler = count_signal}, NULL);
    event = (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, 0);
    return event >= 0 && fcntl(event, F_SETOWN, getpid()) == 0 &&
           fcntl(event, F_SETFL, O_ASYNC) == 0;
}

int bare_timer_stop(void)
{
    close(event);
    return signals;
}
