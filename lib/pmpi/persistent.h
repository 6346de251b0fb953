/* The bytes of persistent requests, which count each time that one is started. */
#ifndef TBK_PMPI_PERSISTENT_H
#define TBK_PMPI_PERSISTENT_H

#include <mpi.h>
#include <stdint.h>

/* MPI uses a handle again after it is freed, which 0 bytes record. */
void tbk_persistent_set(MPI_Request request, uint64_t bytes);

uint64_t tbk_persistent_bytes(int count, const MPI_Request *requests);

#endif
