#include "record/world.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "record/shared.h"

static int number_in(const char *variable)
{
    const char *text = getenv(variable);
    if (!text)
        return -1;
    char *end;
    long number = strtol(text, &end, 10);
    return end != text && *end == '\0' && number >= 0 && number <= INT_MAX ? (int)number : -1;
}

static struct place place_by_launcher(void)
{
    static const char *const variables[][2] = {
        {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
        {"PMI_RANK", "PMI_SIZE"},
        {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
    };
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        struct place place = {number_in(variables[i][0]), number_in(variables[i][1])};
        if (place.rank >= 0 && place.rank < place.size)
            return place;
    }
    return (struct place){0, 1};
}

struct place tbk_world_place(void)
{
    static struct place by_mpi;
    struct place place = {.size = __atomic_load_n(&by_mpi.size, __ATOMIC_ACQUIRE)};
    if (place.size > 0) {
        place.rank = SHARED_GET(by_mpi.rank);
    } else if (tbk_world_ask_mpi(&place)) {
        SHARED_SET(by_mpi.rank, place.rank);
        __atomic_store_n(&by_mpi.size, place.size, __ATOMIC_RELEASE);
    } else {
        place = place_by_launcher();
    }
    return place;
}

/* The launcher's ids come before the batch system's, since one batch job may hold many runs. */
static void find_run_id(char *id, size_t size)
{
    static const char *const variables[] = {"TIMEBOOK_RUN_ID", "PMIX_NAMESPACE", "PALS_APID",
                                            "FLUX_JOB_ID",     "PMI_JOBID",      "SLURM_JOB_ID",
                                            "PBS_JOBID",       "LSB_JOBID"};
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        const char *value = getenv(variables[i]);
        if (!value || value[0] == '\0')
            continue;
        const char *step =
            strcmp(variables[i], "SLURM_JOB_ID") == 0 ? getenv("SLURM_STEP_ID") : NULL;
        snprintf(id, size, "%s%s%s", value, step ? "." : "", step ? step : "");
        return;
    }
}

void tbk_world_describe(struct run *run)
{
    snprintf(run->program, sizeof run->program, "%s", program_invocation_short_name);
    gethostname(run->host, sizeof run->host - 1);
    find_run_id(run->id, sizeof run->id);
    tbk_world_mpi_library(run->mpi, sizeof run->mpi);
}
