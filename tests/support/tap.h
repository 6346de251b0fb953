/* A small producer of TAP. Under MPI a check passes only if it does on every rank, and rank 0
 * alone prints; so all ranks make the same checks. */
#ifndef TESTS_TAP_H
#define TESTS_TAP_H

#include <stdbool.h>

/* tap_mpi.c replaces these. */
extern bool (*tap_on_all_ranks)(bool passed);
extern int tap_rank;

bool tap_check(bool passed, const char *what, const char *file, int line);
bool tap_near(double got, double expected, double tolerance, const char *what, const char *file,
              int line);
void tap_skip(const char *what, const char *why);

/* Prints the plan and gives the exit status. */
int tap_done(void);

#define ok(passed, what) tap_check(passed, what, __FILE__, __LINE__)
#define is(got, expected, what) tap_near(got, expected, 1e-12, what, __FILE__, __LINE__)
#define near(got, expected, relative, what) \
    tap_near(got, expected, relative, what, __FILE__, __LINE__)

#endif
