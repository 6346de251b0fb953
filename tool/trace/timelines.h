/* A typical step and the longest, as data for the page; tool/page/data.d.ts has its form. */
#ifndef TOOL_TRACE_TIMELINES_H
#define TOOL_TRACE_TIMELINES_H

#include "trace/steps.h"

enum { MOST_RANKS_DRAWN = 64 };

void write_timelines(struct buffer *out, const struct trace *trace, const struct profile *profile);

#endif
