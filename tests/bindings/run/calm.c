/* Computes and calls MPI until, for half a second, timebook has hardly read /proc on this thread
 * and its helpers have hardly woken. It fails if that has not happened after a minute. */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

struct counts {
    long reads, sleeps;
};

/* This thread does not sleep, so the sleeps of the process are those of the helpers. */
static struct counts counts_so_far(void)
{
    char text[256] = "";
    FILE *file = fopen("/proc/thread-self/io", "r");
    if (!file || fread(text, 1, sizeof text - 1, file) == 0 || !strstr(text, "syscr:"))
        exit(2);
    fclose(file);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (struct counts){strtol(strstr(text, "syscr:") + strlen("syscr:"), NULL, 10),
                           usage.ru_nvcsw};
}

int main(int argc, char **argv)
{
    enum { TRIES = 120, FEW_READS = 20, FEW_SLEEPS = 6 };
    MPI_Init(&argc, &argv);
    bool is_calm = false;
    for (int try = 0; try < TRIES && !is_calm; try++) {
        struct counts before = counts_so_far();
        for (double end = MPI_Wtime() + 0.5; MPI_Wtime() < end;)
            MPI_Barrier(MPI_COMM_SELF);
        struct counts after = counts_so_far();
        printf("%ld reads, %ld sleeps\n", after.reads - before.reads, after.sleeps - before.sleeps);
        is_calm =
            after.reads - before.reads < FEW_READS && after.sleeps - before.sleeps < FEW_SLEEPS;
    }
    MPI_Finalize();
    return !is_calm;
}
