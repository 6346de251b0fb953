/* A timing library, as compare.c drives it. Each is used in the fastest way that it documents. */
#ifndef BENCH_SUBJECT_H
#define BENCH_SUBJECT_H

#include <stdbool.h>

#define MAX_ACCOUNTS 10000
#define REPORT_PATH "bench-report.txt"

extern const char *const subject_name;

/* MPI is running. The names stay valid. */
void subject_begin(const char *const *names, int count);

/* Starts and stops each account from `first` to before `end`, `turns` times over. */
void subject_pairs(int first, int end, int turns);

/* The same by name. False if the library has no such calls. */
bool subject_pairs_by_name(const char *const *names, int count, int turns);

/* Collective: reduces over MPI_COMM_WORLD and writes the report to REPORT_PATH. */
void subject_report(void);

#endif
