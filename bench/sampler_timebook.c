#include <string.h>
#include <timebook/probe.h>

#include "sampler.h"

const bool sampler_has_targets = true;

void sampler_start(int per_second, bool leaves_only)
{
    tbk_start_timing();
    tbk_reset();
    tbk_probe_start(&(tbk_probe_options){sizeof(tbk_probe_options), 1.0 / per_second, leaves_only});
}

void sampler_stop(void)
{
    tbk_probe_stop();
    tbk_stop_timing();
}

static void count_row(void *context, const tbk_probe_row *row)
{
    for (struct part *part = context; part < (struct part *)context + PARTS; part++)
        part->probes += strcmp(part->name, row->function) == 0 ? row->probes : 0;
}

double sampler_count(struct part parts[PARTS])
{
    double probes;
    tbk_probe_visit(TBK_PROBE_FLAT, count_row, parts);
    tbk_probe_statistic(TBK_PROBE_COUNT, &probes);
    return probes;
}
