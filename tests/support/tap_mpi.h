#ifndef TESTS_TAP_MPI_H
#define TESTS_TAP_MPI_H

#include <timebook/mpi.h>

#include "books.h"

extern int rank, ranks;
extern int tap_thread_level; /* the one to ask for, and then the one provided */

void tap_mpi_begin(void);

/* Finalizes MPI. Checks after it count on rank 0 by their line, and elsewhere by the exit status.
 */
void tap_mpi_end(void);

/* Collects, prints, ends MPI, and saves FOLDER/all.json and FOLDER/partN.json. Gives the exit
 * status. */
int save_scenario(const char *folder);

/* A check of what only rank 0 can see. */
#define root_ok(passed, what) ok(rank != 0 || (passed), what)
#define root_is(got, expected, what) is(rank == 0 ? (got) : (expected), expected, what)

#endif
