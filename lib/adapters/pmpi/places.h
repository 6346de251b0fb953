/* The places in the program that call MPI, numbered from 1. A place is noted at its first call, and
 * named at the first report that has it. */
#ifndef TBK_PMPI_PLACES_H
#define TBK_PMPI_PLACES_H

#include "features/sites/private.h"
#include "os/site.h"

/* Returns its number, or 0 if there is no room. */
uint32_t tbk_place_add(const struct site *site);

/* A site_namer. */
struct site_name tbk_place_name(uint32_t number);

#endif
