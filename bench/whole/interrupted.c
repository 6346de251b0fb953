/* interrupted FOLDER SECONDS: each rank watches the clock, with a few MPI calls in between, and
 * lists in the file FOLDER/RANK what interrupted it: the time of day and the length, in
 * nanoseconds, and the kind. It leaves out what is not timebook's, such as the kernel's ticks and
 * MPI's threads. */
#include <glob.h>
#include <mpi.h>
#include <string.h>
#include <time.h>

#include "../measure.h"

enum { STAGE = 125000, SHORTEST = 2000, MOST_LISTED = 1 << 18, MARK_WORDS = 512, MOST_HELPERS = 8 };

static struct interruption {
    long time, length;
    const char *kind;
} listed[MOST_LISTED];
static size_t count;

static long nanoseconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

/* A signal's frame overwrites the unused stack. This tells whether one has, and marks it anew. */
__attribute__((noinline)) static bool renew_mark(void)
{
    unsigned long words[MARK_WORDS], spoilt = 0;
    __asm__ volatile("" : "=m"(words));
    for (size_t i = 0; i < MARK_WORDS; i++) {
        spoilt |= i < MARK_WORDS - 64 ? words[i] ^ i : 0; /* calls use the top */
        words[i] = i;
    }
    __asm__ volatile("" : : "m"(words));
    return spoilt != 0;
}

static clockid_t helpers_clocks[MOST_HELPERS];
static size_t helper_count;

static void find_helpers(void)
{
    enum { EXACT_TIME_OF_THREAD = 6 };
    glob_t names;
    bench_require(glob("/proc/self/task/*/comm", 0, NULL, &names) == 0, "list the threads");
    for (size_t i = 0; i < names.gl_pathc && helper_count < MOST_HELPERS; i++) {
        char name[32] = "";
        FILE *file = fopen(names.gl_pathv[i], "r");
        unsigned long thread = strtoul(names.gl_pathv[i] + strlen("/proc/self/task/"), NULL, 10);
        if (file && fgets(name, sizeof name, file) && strstr(name, "timebook") == name)
            helpers_clocks[helper_count++] = (clockid_t)(~thread << 3 | EXACT_TIME_OF_THREAD);
        if (file)
            fclose(file);
    }
    globfree(&names);
}

static bool have_helpers_run(void)
{
    static long before;
    long sum = 0;
    for (size_t i = 0; i < helper_count; i++)
        sum += nanoseconds_on(helpers_clocks[i]);
    bool have = sum != before;
    before = sum;
    return have;
}

static void list(long time, long length, const char *kind)
{
    if (kind && count < MOST_LISTED)
        listed[count++] = (struct interruption){time, length, kind};
}

static void watch_clock(void)
{
    renew_mark();
    for (long before = nanoseconds_on(CLOCK_REALTIME), end = before + STAGE; before < end;) {
        long now = nanoseconds_on(CLOCK_REALTIME);
        if (now - before > SHORTEST) {
            bool is_signal = renew_mark();
            list(before, now - before, have_helpers_run() ? "thread" : is_signal ? "signal" : NULL);
            renew_mark();
            now = nanoseconds_on(CLOCK_REALTIME);
        }
        before = now;
    }
}

static bool follows_tick(void)
{
    enum { LATEST = 100000 };
    struct timespec tick;
    clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
    return nanoseconds_on(CLOCK_MONOTONIC) % tick.tv_nsec < LATEST;
}

/* Time in which the thread did not run is timebook's only if a helper ran instead. */
static void call_mpi(void)
{
    double own = 1, sum;
    long before = nanoseconds_on(CLOCK_REALTIME), ran = -nanoseconds_on(CLOCK_THREAD_CPUTIME_ID),
         began = nanoseconds_on(CLOCK_REALTIME);
    MPI_Allreduce(&own, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_SELF);
    long length = nanoseconds_on(CLOCK_REALTIME) - began;
    if (length <= SHORTEST && began - before <= SHORTEST)
        return;
    ran += nanoseconds_on(CLOCK_THREAD_CPUTIME_ID);
    if (have_helpers_run())
        list(before, began + length - before, "thread");
    else if (length > SHORTEST && ran > SHORTEST && !follows_tick())
        list(began, ran < length ? ran : length, "call");
}

int main(int argc, char **argv)
{
    bench_require(argc == 3, "run without a folder and seconds");
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    find_helpers();
    MPI_Barrier(MPI_COMM_WORLD);
    have_helpers_run();
    long end = nanoseconds_on(CLOCK_MONOTONIC) + strtol(argv[2], NULL, 10) * 1000000000;
    while (nanoseconds_on(CLOCK_MONOTONIC) < end) {
        watch_clock();
        call_mpi();
    }
    char path[4096];
    snprintf(path, sizeof path, "%s/%d", argv[1], rank);
    FILE *file = fopen(path, "w");
    bench_require(file, "write the list");
    for (size_t i = 0; i < count; i++)
        fprintf(file, "%ld %ld %s\n", listed[i].time, listed[i].length, listed[i].kind);
    bench_require(fclose(file) == 0, "write the list");
    return MPI_Finalize();
}
