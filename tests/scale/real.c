/* Ranks that share a few cores say nothing about cost, so none is measured. */
#include <timebook/mpi.h>

#include "network.h"

void network_prepare(void)
{
}

int network_collect(const char *workload_name)
{
    (void)workload_name;
    return tbk_collect(MPI_COMM_WORLD);
}
