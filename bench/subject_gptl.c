#include <gptl.h>
#include <gptlmpi.h>
#include <mpi.h>

#include "subject.h"

const char *const subject_name = "GPTL";

static const char *const *timers;
static int handles[MAX_ACCOUNTS];

void subject_begin(const char *const *names, int count)
{
    GPTLsetutr(GPTLnanotime);
    if (count > 1000)
        GPTLsetoption(GPTLtablesize, count + 1);
    GPTLinitialize();
    timers = names;
}

void subject_pairs(int first, int end, int turns)
{
    for (int turn = 0; turn < turns; turn++) {
        for (int i = first; i < end; i++) {
            GPTLstart_handle(timers[i], &handles[i]);
            GPTLstop_handle(timers[i], &handles[i]);
        }
    }
}

bool subject_pairs_by_name(const char *const *names, int count, int turns)
{
    for (int turn = 0; turn < turns; turn++) {
        for (int i = 0; i < count; i++) {
            GPTLstart(names[i]);
            GPTLstop(names[i]);
        }
    }
    return true;
}

void subject_report(void)
{
    if (GPTLpr_summary_file(MPI_COMM_WORLD, REPORT_PATH) != 0)
        MPI_Abort(MPI_COMM_WORLD, 1);
}
