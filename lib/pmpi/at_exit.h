/* The report of a process that ends without MPI_Finalize. */
#ifndef TBK_PMPI_AT_EXIT_H
#define TBK_PMPI_AT_EXIT_H

/* Writes the report that this process still owes, if any. The caller is about to end the process.
 */
void tbk_report_before_leaving(void);

#endif
