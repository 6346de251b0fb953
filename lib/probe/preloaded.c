/* Sampling for `timebook run --sample`. */
#include <stdlib.h>
#include <timebook/probe.h>

#include "run_protocol.h"

__attribute__((constructor)) static void sample_if_asked(void)
{
    const char *order = getenv(RUN_VARIABLE) ? getenv(SAMPLE_VARIABLE) : NULL;
    if (!order)
        return;
    char *rest;
    double interval = (double)strtoull(order, &rest, 10) / 1e9;
    tbk_probe_start(
        &(tbk_probe_options){sizeof(tbk_probe_options), interval, strtol(rest, NULL, 10) != 0});
}
