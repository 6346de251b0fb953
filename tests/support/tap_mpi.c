#include "tap_mpi.h"

int rank, ranks, tap_thread_level = MPI_THREAD_FUNNELED;

#ifdef MPICH_VERSION
#include <dlfcn.h>
#include <sched.h>

/* A rank of MPICH that waits keeps its core, so with more ranks than cores each message takes a
 * time slice. Over UCX it polls through this function, which is the place to give way. */
unsigned ucp_worker_progress(void *worker);
unsigned ucp_worker_progress(void *worker)
{
    static unsigned (*_Atomic poll_ucx)(void *);
    if (!poll_ucx)
        poll_ucx = (unsigned (*)(void *))dlsym(RTLD_NEXT, "ucp_worker_progress");
    unsigned events = poll_ucx(worker);
    if (events == 0)
        sched_yield();
    return events;
}
#endif

/* By the PMPI name, so that tests that count or spoil MPI calls leave it alone. */
static bool on_all_ranks(bool passed)
{
    int mine = passed, all = 0;
    PMPI_Allreduce(&mine, &all, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    return all;
}

void tap_mpi_begin(void)
{
    int provided;
    MPI_Init_thread(NULL, NULL, tap_thread_level, &provided);
    tap_thread_level = provided;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    tap_rank = rank;
    tap_on_all_ranks = on_all_ranks;
}

void tap_mpi_end(void)
{
    tap_on_all_ranks = NULL;
    MPI_Finalize();
}

int save_scenario(const char *folder)
{
    char all[4096], part[4096];
    snprintf(all, sizeof all, "%s/all.json", folder);
    snprintf(part, sizeof part, "%s/part%d.json", folder, rank);
    bool failed = tbk_collect(MPI_COMM_WORLD) != 0 || tbk_print(stdout) != 0 || tbk_save(all) != 0;
    tap_mpi_end();
    return failed || tbk_save_local(part) != 0;
}
