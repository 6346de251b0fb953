/* The report of a process that ends without MPI_Finalize. */
#include "pmpi/run.h"

__attribute__((destructor)) static void report_at_exit(void)
{
    if (tbk_run_owes_report())
        tbk_run_report_alone();
}
