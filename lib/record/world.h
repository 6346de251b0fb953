/* Where this process stands in its job, and what the job is. */
#ifndef TBK_RECORD_WORLD_H
#define TBK_RECORD_WORLD_H

#include <stdbool.h>

#include "profile/profile.h"

struct place {
    int rank, size;
    bool size_is_unknown; /* then the size is the least that fits the rank */
};

/* In MPI_COMM_WORLD: by MPI's word if it could ever be asked, else by the launcher's. */
struct place tbk_world_place(void);

/* The same, without asking anew. */
struct place tbk_world_known_place(bool *is_by_mpi);

/* The first finds the program, the host, the job's id and the MPI library. The second fills them
 * in. */
void tbk_world_look_around(void);
void tbk_world_describe(struct run *run);

/* The build gives these from lib/mpi, or from without_mpi.c. */
bool tbk_world_ask_mpi(struct place *place);
void tbk_world_mpi_library(char *text, size_t size);

#endif
