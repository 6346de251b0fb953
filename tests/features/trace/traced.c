/* `traced STEPS FRAMES [skew|hang|full]`: a ring of messages in steps, with so many short frames in
 * each. Step 7 is the longest. With `skew`, each rank has a clock of its own origin and speed,
 * too far from the system's clock to be corrected by that. With `full`, no file can grow past 300
 * KB. */
#include <mpi.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <timebook/mpi.h>
#include <timebook/steps.h>
#include <unistd.h>

static double skew;

static uint64_t skewed_ticks(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)((1e9 * (double)now.tv_sec + (double)now.tv_nsec) * (1 + 0.2 * skew) +
                      1e12 * skew);
}

static void *help(void *unused)
{
    TBK_SCOPE("helper <\"&>");
    return unused;
}

static void exchange(int rank, int size, int step)
{
    TBK_SCOPE("halo");
    double in[4], out[4] = {0};
    MPI_Request requests[2];
    MPI_Irecv(in, 4, MPI_DOUBLE, step % 2 ? MPI_ANY_SOURCE : (rank + size - 1) % size, 5,
              MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(out, 4, MPI_DOUBLE, (rank + 1) % size, 5, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, (MPI_Status[2]){0});
}

int main(int count, char **words)
{
    long steps = strtol(words[1], NULL, 10), frames = strtol(words[2], NULL, 10);
    const char *way = count > 3 ? words[3] : "";
    int rank, size;
    alarm(100);
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    skew = rank;
    if (strcmp(way, "skew") == 0)
        tbk_set_clock(skewed_ticks, 1e9);
    if (strcmp(way, "full") == 0)
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){300000, 300000});
    tbk_start_timing();
    tbk_collect(MPI_COMM_WORLD);
    pthread_t helper;
    pthread_create(&helper, NULL, help, NULL);
    pthread_join(helper, NULL);
    for (int step = 0; step < steps; step++) {
        for (long frame = 0; frame < frames; frame++) {
            TBK_SCOPE("flux");
        }
        if (step == 7 && rank == 1) {
            TBK_SCOPE("stall");
            usleep(400000);
        }
        exchange(rank, size, step);
        tbk_step();
    }
    while (strcmp(way, "hang") == 0) {
        TBK_SCOPE("stuck");
        pause();
    }
    tbk_collect(MPI_COMM_WORLD);
    if (strcmp(way, "full") != 0)
        tbk_save("traced.json");
    MPI_Finalize();
}
