/* A trace as Chrome's trace JSON, which Perfetto opens. */
#ifndef TOOL_TRACE_PERFETTO_H
#define TOOL_TRACE_PERFETTO_H

#include "trace/steps.h"

/* Calls `drain` whenever `out` has grown large, so that memory does not grow with the trace. */
void write_perfetto(struct buffer *out, const struct trace *trace, struct span span,
                    void (*drain)(struct buffer *));

#endif
