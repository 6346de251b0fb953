/* The sheets of a run with libtimebook-probe. */
#ifndef TBK_SAMPLING_SHEETS_H
#define TBK_SAMPLING_SHEETS_H

#include "profile/schema.h"

/* The columns of "leaves" and "functions"; the tree "probes" has the totals too. */
enum { PROBE_COUNT, PROBE_SECONDS, LEAF_COLUMNS };
enum { PROBE_TOTAL_COUNT = LEAF_COLUMNS, PROBE_TOTAL_SECONDS, PROBE_COLUMNS };
enum {
    SAMPLING_ELAPSED,
    SAMPLING_PROBES,
    SAMPLING_LOST,
    SAMPLING_INTERVAL,
    SAMPLING_USER,
    SAMPLING_COLUMNS
};

extern const struct schema tbk_sampling_schema, tbk_probes_schema, tbk_leaves_schema,
    tbk_functions_schema;

/* What the core hands to libtimebook-probe: sums by account and by the number of a leaf, with
 * nanoseconds for seconds. It is no part of any report. */
extern const struct schema tbk_charged_leaves_schema;

/* The values of the keys "timer" and "stacks". */
#define TIMER_PERF "perf_event"
#define TIMER_POSIX "posix"
#define STACKS_FULL "full"
#define STACKS_LEAVES "leaves"
#define STACKS_UNSAFE "unsafe"

/* How a function's name ends if it is only a file and an offset. */
#define MARK_OF_CHANGED_FILE " (file changed)"
#define MARK_OF_UNREADABLE_FILE " (file unreadable)"

#endif
