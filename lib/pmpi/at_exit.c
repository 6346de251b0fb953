#include "pmpi/at_exit.h"

#include "pmpi/run.h"

void tbk_report_before_leaving(void)
{
    if (tbk_run_owes_report())
        tbk_run_report_alone();
}

__attribute__((destructor)) static void report_at_exit(void)
{
    tbk_report_before_leaving();
}
