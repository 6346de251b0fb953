/* What lib/mpi gives, for a build without it. */
#include "record/world.h"

bool tbk_world_ask_mpi(struct place *place)
{
    (void)place;
    return false;
}

void tbk_world_mpi_library(char *text, size_t size)
{
    (void)size;
    text[0] = '\0';
}
