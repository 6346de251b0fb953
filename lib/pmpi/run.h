/* The library's part in `timebook run`. Without that, these do nothing. */
#ifndef TBK_PMPI_RUN_H
#define TBK_PMPI_RUN_H

void tbk_run_read_order(void);
void tbk_run_begin(void);

/* Keeps a script around this process from reporting on itself. */
void tbk_run_silence_wrapper(void);

/* This process starts MPI, so it reports, and neither its ancestors nor its children do. */
void tbk_run_claim(void);

/* Collective, before MPI ends. */
void tbk_run_report_over_ranks(void);

#endif
