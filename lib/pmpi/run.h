/* The library's part in `timebook run`. Without that, these do nothing. */
#ifndef TBK_PMPI_RUN_H
#define TBK_PMPI_RUN_H

#include <stdbool.h>

void tbk_run_read_order(void);
void tbk_run_begin(void);

/* Keeps a script around this process from reporting on itself. */
void tbk_run_silence_wrapper(void);

/* This process starts MPI, so it reports, and neither its ancestors nor its children do. */
void tbk_run_claim(void);

/* Collective, before MPI ends. */
void tbk_run_report_over_ranks(void);

/* Whether this process must report before it ends. It is safe in a signal handler. */
bool tbk_run_owes_report(void);

/* Where timebook's messages go, or -1. It is safe in a signal handler. */
int tbk_run_error_descriptor(void);

/* Reports this process's own books, with no help from other ranks. Any thread may call it. */
void tbk_run_report_alone(void);

#endif
