/* A small simulation with planted faults, for the trial of the verdict.
 *
 *     solver accounts|plain FAULT[,FAULT] [mended]
 *
 * With "mended", the first fault is mended as its finding suggests. Work spins on the clock, so
 * that a noisy machine changes it little. With "plain", the program makes no call of timebook's. */
#include <fcntl.h>
#include <mpi.h>
#include <omp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <time.h>
#include <timebook/steps.h>
#include <unistd.h>

#define FUNCTION static __attribute__((noinline))

enum { STEPS = 200, MEGABYTE = 1 << 20 };

static const char *faults;
static bool has_accounts, mends_first;
static int rank, ranks, step, file;
static char *buffer;
static volatile double sink;

static bool is_listed(const char *fault)
{
    const char *at = strstr(faults, fault);
    return at && (at == faults || at[-1] == ',') && strchr(",", at[strlen(fault)]);
}

static bool has(const char *fault)
{
    return is_listed(fault) && !(mends_first && strstr(faults, fault) == faults);
}

/* Milliseconds of a fault that is on one rank, or once mended, shared by all. */
static double on_rank(const char *fault, int unlucky, double amount)
{
    return has(fault) ? (rank == unlucky) * amount : is_listed(fault) * amount / ranks;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e3 * (double)time.tv_sec + 1e-6 * (double)time.tv_nsec;
}

static inline __attribute__((always_inline)) void spin(double milliseconds)
{
    for (double end = now() + milliseconds; now() < end;)
        for (int i = 0; i < 50; i++)
            sink = i;
}

static void touch(size_t bytes, bool keeps)
{
    char *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (size_t at = 0; memory != MAP_FAILED && at < bytes; at += 4096)
        memory[at] = 1;
    if (!keeps)
        munmap(memory, bytes);
}

static double speed(void)
{
    return 1 + on_rank("slow-rank", ranks - 1, 0.7);
}

static void exchange(int bytes)
{
    MPI_Sendrecv(buffer, bytes, MPI_CHAR, (rank + 1) % ranks, 0, buffer + bytes, bytes, MPI_CHAR,
                 (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* ---- The parts of a step ---- */

FUNCTION void flux(void)
{
    double milliseconds =
        2 * speed() + on_rank("uneven", ranks - 1, 2.5) + on_rank("near", 0, 0.9) +
        on_rank("moving", step * step / 3 % ranks, 2.5) + on_rank("opposite", 0, 1.5) +
        is_listed("cancelling") * (rank == 0) * 1.5 + has("jump") * (step >= 90) * 2.5 +
        has("drift") * 3.0 * step / STEPS + is_listed("slow-start") * (step == 0) * 300;
    if (is_listed("threads")) {
#pragma omp parallel
        spin(has("threads") ? (omp_get_thread_num() == 0 ? 5 : 1) : 3);
    } else if (is_listed("serial-threads")) {
#pragma omp parallel
        spin(milliseconds);
    } else if (is_listed("no-core")) {
        for (int i = 0; i < 1000000; i++) /* the clock would not wait for the core */
            sink = sink / 2 + i;
    } else {
        spin(milliseconds);
    }
}

FUNCTION void solve(void)
{
    double milliseconds = 1.5 * speed() + on_rank("opposite", ranks - 1, 1.4) +
                          is_listed("cancelling") * (rank != 0) * 1.5 +
                          has("stall") * (step == 77 && rank == ranks - 1) * 300;
    if (is_listed("threads") || (is_listed("serial-threads") && !has("serial-threads"))) {
#pragma omp parallel
        spin(is_listed("threads") ? milliseconds : 4.0 / omp_get_num_threads());
    } else {
        spin(is_listed("serial-threads") ? 4 : milliseconds);
    }
    if (has("faults"))
        touch((size_t)3 * MEGABYTE, false);
}

FUNCTION void chemistry(void)
{
    spin(0.1 * speed() + on_rank("near", 0, 0.7) + on_rank("small-uneven", 0, 1.6) +
         on_rank("small-moving", step % ranks, 1.6));
    if (has("leak"))
        touch((size_t)3 * MEGABYTE / 2, true);
    if (has("sleep") || (has("sleeper") && rank == ranks - 1))
        usleep(1200);
}

FUNCTION void sweep(void)
{
    if (has("turns") && rank > 0)
        MPI_Recv(buffer, 8, MPI_CHAR, rank - 1, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    spin(1.5);
    if (has("turns") && rank < ranks - 1)
        MPI_Send(buffer, 8, MPI_CHAR, rank + 1, 1, MPI_COMM_WORLD);
}

FUNCTION void halo(void)
{
    if (is_listed("polling") || is_listed("napping")) {
        MPI_Request request;
        MPI_Ibarrier(MPI_COMM_WORLD, &request);
        for (int is_done = 0; MPI_Test(&request, &is_done, MPI_STATUS_IGNORE), !is_done;)
            if (is_listed("napping"))
                usleep(20);
    }
    exchange(800);
    for (int i = 0; has("bandwidth") && i < 4; i++)
        exchange(4 * MEGABYTE);
}

FUNCTION void reduce(void)
{
    double sum = 1;
    for (int i = 0; i < (has("latency") ? 4000 : 1); i++)
        MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
}

FUNCTION void output(void)
{
    spin(on_rank("serial", 0, 10));
    if (has("files") && (ftruncate(file, 0) != 0 ||
                         pwrite(file, buffer, (size_t)8 * MEGABYTE, 0) < 0 || fsync(file) != 0))
        MPI_Abort(MPI_COMM_WORLD, 1);
    spin(is_listed("periodic") * 12);
}

FUNCTION void set_up(void)
{
    if (is_listed("allocation"))
        touch((size_t)600 * MEGABYTE, true);
}

/* ---- The run ---- */

static void run(void (*part)(void), const char *account)
{
    if (has_accounts)
        tbk_start_named(account);
    part();
    if (has_accounts)
        tbk_stop_named(account);
}

#define RUN(part) run(part, #part)

static void take_step(void)
{
    RUN(flux);
    if (is_listed("opposite"))
        RUN(halo);
    RUN(solve);
    RUN(chemistry);
    if (is_listed("turns"))
        RUN(sweep);
    if (has("unaccounted"))
        spin(2);
    if (step % (is_listed("periodic") ? 25 : 4) == 3 &&
        (rank == 0 || (!has("serial") && !has("files"))))
        RUN(output);
    RUN(halo);
    RUN(reduce);
    if (has_accounts)
        tbk_step();
}

/* It has the rank's binding, and ends with the rank. */
static void start_rival(void)
{
    if (fork() != 0)
        return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    spin(20000);
    _exit(0);
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    has_accounts = strcmp(argv[1], "accounts") == 0;
    faults = argv[2];
    mends_first = argc > 3;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    buffer = calloc(8, MEGABYTE);
    file = open(".", O_TMPFILE | O_WRONLY, 0600);
    if (!buffer || file < 0)
        MPI_Abort(MPI_COMM_WORLD, 1);
    if (has("no-core") && rank == ranks - 1)
        start_rival();
    RUN(set_up);
    for (step = 0; step < STEPS; step++)
        take_step();
    MPI_Finalize();
    return 0;
}
