#include <timebook/mpi.h>

#include "subject.h"

const char *const subject_name = "timebook";

static tbk_account accounts[MAX_ACCOUNTS];

void subject_begin(const char *const *names, int count)
{
    tbk_start_timing();
    for (int i = 0; i < count; i++)
        accounts[i] = tbk_account_named(names[i]);
}

void subject_pairs(int first, int end, int turns)
{
    for (int turn = 0; turn < turns; turn++) {
        for (int i = first; i < end; i++) {
            tbk_start();
            tbk_stop(accounts[i]);
        }
    }
}

bool subject_pairs_by_name(const char *const *names, int count, int turns)
{
    for (int turn = 0; turn < turns; turn++) {
        for (int i = 0; i < count; i++) {
            tbk_start_named(names[i]);
            tbk_stop_named(names[i]);
        }
    }
    return true;
}

void subject_report(void)
{
    FILE *out = fopen(REPORT_PATH, "w");
    if (tbk_collect(MPI_COMM_WORLD) != 0 || tbk_print(out) != 0)
        MPI_Abort(MPI_COMM_WORLD, 1);
    if (out)
        fclose(out);
}
