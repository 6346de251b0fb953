#include <petsclog.h>
#include <petscviewer.h>

#include "subject.h"

const char *const subject_name = "PETSc";

static PetscLogEvent events[MAX_ACCOUNTS];

void subject_begin(const char *const *names, int count)
{
    PetscClassId class;
    PetscInitializeNoArguments();
    PetscLogDefaultBegin();
    PetscClassIdRegister("bench", &class);
    for (int i = 0; i < count; i++)
        PetscLogEventRegister(names[i], class, &events[i]);
}

void subject_pairs(int first, int end, int turns)
{
    for (int turn = 0; turn < turns; turn++) {
        for (int i = first; i < end; i++) {
            (void)PetscLogEventBegin(events[i], 0, 0, 0, 0);
            (void)PetscLogEventEnd(events[i], 0, 0, 0, 0);
        }
    }
}

bool subject_pairs_by_name(const char *const *names, int count, int turns)
{
    (void)names, (void)count, (void)turns;
    return false;
}

void subject_report(void)
{
    PetscViewer viewer;
    PetscViewerASCIIOpen(PETSC_COMM_WORLD, REPORT_PATH, &viewer);
    PetscLogView(viewer);
    PetscViewerDestroy(&viewer);
}
