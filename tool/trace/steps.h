/* When the steps of a trace were. */
#ifndef TOOL_TRACE_STEPS_H
#define TOOL_TRACE_STEPS_H

#include "trace/reader.h"

struct span {
    double start, end;
};

/* From the first rank's start of the steps `first` to `last`, to the last rank's end of them. It is
 * empty, with its start after its end, if the trace has none of them. */
struct span span_of_steps(const struct trace *trace, uint64_t first, uint64_t last);

struct kept_step {
    uint64_t number;
    struct span span;
    double length; /* on the rank where it is longest */
};

/* The steps that all ranks have kept, from the last to the first. */
struct buffer common_steps(const struct trace *trace);

/* Cuts an event to the span. False if nothing is left. */
bool clip_event(struct event *event, struct span span);

#endif
