/* A meter of the program's own, on perf_event_open: instructions where the machine counts them,
 * and else the kernel's task clock. */
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <timebook/meters.h>
#include <timebook/mpi.h>
#include <unistd.h>

/* An event counts the thread that opened it. A program with more would open one in each. */
static int open_event(unsigned type, unsigned long long config)
{
    struct perf_event_attr event = {
        .size = sizeof event, .type = type, .config = config, .exclude_kernel = 1, .exclude_hv = 1};
    return (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

static int64_t read_event(void *context)
{
    static int64_t count;
    int64_t latest;
    if (read(*(int *)context, &latest, sizeof latest) == sizeof latest)
        count = latest;
    return count;
}

static void add_meter(void)
{
    static int event;
    tbk_meter meter = {
        .size = sizeof meter, .heading = "instructions", .read = read_event, .context = &event};
    event = open_event(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS);
    if (event < 0) {
        event = open_event(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK);
        meter.heading = "task clock";
        meter.unit = "s";
        meter.scale = 1e-9;
    }
    if (event < 0)
        puts("counters: perf_event_open is not allowed here; see kernel.perf_event_paranoid");
    else
        tbk_add_meter(&meter);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    add_meter();
    tbk_start_timing();
    volatile double sum = 0;
    for (int step = 0; step < 10; step++) {
        tbk_start();
        for (int i = 1; i <= 1000000; i++)
            sum += 1.0 / i;
        tbk_lap(TBK_INTEGRATION);
        usleep(2000); /* takes time, but hardly any instructions */
        tbk_stop(TBK_OUTPUT);
    }
    tbk_collect(MPI_COMM_WORLD);
    tbk_print(stdout);
    MPI_Finalize();
    return 0;
}
