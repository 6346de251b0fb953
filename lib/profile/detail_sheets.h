/* The sheets of a run with phases or meters. */
#ifndef TBK_PROFILE_DETAIL_SHEETS_H
#define TBK_PROFILE_DETAIL_SHEETS_H

#include "profile/schema.h"

enum { PHASE_CALLS, PHASE_ORDER, PHASE_COLUMNS };    /* "phases" */
enum { METER_SELF, METER_INCLUSIVE, METER_COLUMNS }; /* "meters" */
enum { PHASES = 5, PHASE_OF_ALL = PHASES };

extern const struct schema tbk_phases_schema, tbk_meters_schema, tbk_peak_memory_schema,
    tbk_unknown_meters_schema;

extern const char *const tbk_phase_names[PHASES + 1];

#define BUILT_IN_METERS "memory and rusage"

#endif
