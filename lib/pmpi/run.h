/* The library's part in `timebook run`. Without that, these do nothing. */
#ifndef TBK_PMPI_RUN_H
#define TBK_PMPI_RUN_H

void tbk_run_begin(void);

/* This process starts MPI, so it reports, and neither its ancestors nor its children do. */
void tbk_run_claim(void);

/* Collective, before MPI ends. */
void tbk_run_report_over_ranks(void);

#endif
