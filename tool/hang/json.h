/* The status of a job, for scripts; docs/hangs.md has the fields. */
#ifndef TOOL_HANG_JSON_H
#define TOOL_HANG_JSON_H

#include "hang/cause.h"

enum job_state { JOB_RUNNING, JOB_STILL, JOB_DEAD, JOB_SILENT, JOB_ENDED, JOB_STATES };

void write_status_json(struct buffer *out, const struct ranks *ranks, enum job_state state,
                       struct cause *cause);

#endif
