/* MPI_Init, MPI_Finalize and MPI_Abort. */
#ifndef TBK_PMPI_WORLD_H
#define TBK_PMPI_WORLD_H

#include <stdbool.h>

/* Whether the program has called MPI_Init, so that MPI_Finalize makes the report. */
bool tbk_world_reports(void);

#endif
