/* The measurements that every timing library takes part in.
 *
 *     pairs | cold | memory | report ACCOUNTS */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cold.h"
#include "measure.h"
#include "subject.h"

static char texts[MAX_ACCOUNTS][21];
static const char *names[MAX_ACCOUNTS];

static void batch(int accounts)
{
    subject_pairs(0, accounts, PAIRS_PER_BATCH / accounts);
}

static void batch_by_name(int accounts)
{
    subject_pairs_by_name(names, accounts, PAIRS_PER_BATCH / accounts);
}

static void measure_pairs(void)
{
    struct pair_case cases[] = {{.batch = batch, .size = 1},
                                {.batch = batch, .size = 100},
                                {.batch = batch_by_name,
                                 .size = 100,
                                 .target = strcmp(subject_name, "timebook") == 0 ? 2.0 : 0}};
    snprintf(cases[0].label, sizeof cases[0].label, "%s, one account", subject_name);
    snprintf(cases[1].label, sizeof cases[1].label, "%s, 100 accounts", subject_name);
    snprintf(cases[2].label, sizeof cases[2].label, "%s, 100 names of 20 bytes", subject_name);
    subject_begin(names, 100);
    bench_pairs(cases, subject_pairs_by_name(names, 100, 1) ? 3 : 2);
}

static void one_pair(int turn)
{
    subject_pairs(turn % 20, turn % 20 + 1, 1);
}

static void measure_cold(void)
{
    subject_begin(names, 20);
    struct cold_cost cost = bench_cold(one_pair);
    printf("%.0f %.0f\n", cost.median, cost.mean);
}

/* The process's own pages: those of the libraries' code are shared between ranks. */
static double touched_kilobytes(void)
{
    double kilobytes = NAN;
    char line[256];
    FILE *rollup = fopen("/proc/self/smaps_rollup", "r");
    while (rollup && fgets(line, sizeof line, rollup))
        if (strncmp(line, "Anonymous:", 10) == 0)
            kilobytes = strtod(line + 10, NULL);
    if (rollup)
        fclose(rollup);
    return kilobytes;
}

static void measure_memory(void)
{
    double before = touched_kilobytes();
    subject_begin(names, 100);
    subject_pairs(0, 100, 1000);
    printf("%.0f\n", touched_kilobytes() - before);
}

/* Prints the first report's milliseconds, and the fastest one's. */
static void measure_report(int accounts)
{
    subject_begin(names, accounts);
    subject_pairs(0, accounts, 10);
    double first = 0, fastest = INFINITY;
    for (int turn = 0; turn < 40; turn++) {
        remove(REPORT_PATH); /* truncating a file costs more than some reports do */
        MPI_Barrier(MPI_COMM_WORLD);
        double start = bench_seconds();
        subject_report();
        double seconds = bench_seconds() - start;
        MPI_Barrier(MPI_COMM_WORLD);
        first = turn == 0 ? seconds : first;
        fastest = fmin(fastest, seconds);
    }
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0)
        printf("%.3f %.3f\n", 1e3 * first, 1e3 * fastest);
}

int main(int argc, char **argv)
{
    for (int i = 0; i < MAX_ACCOUNTS; i++) {
        snprintf(texts[i], sizeof texts[i], "account_number_%05d", i);
        names[i] = texts[i];
    }
    long accounts = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    MPI_Init(&argc, &argv);
    if (argc == 2 && strcmp(argv[1], "pairs") == 0)
        measure_pairs();
    else if (argc == 2 && strcmp(argv[1], "cold") == 0)
        measure_cold();
    else if (argc == 2 && strcmp(argv[1], "memory") == 0)
        measure_memory();
    else if (accounts > 0 && accounts <= MAX_ACCOUNTS)
        measure_report((int)accounts);
    else
        MPI_Abort(MPI_COMM_WORLD, 2);
    MPI_Finalize();
    return 0;
}
