/* The main job, from C. */
#ifdef WITHOUT_MPI
#include <timebook.h>
#else
#include <timebook/mpi.h>
#endif
#ifdef WITH_PROBE
#include <timebook/probe.h>
#endif

int main(void)
{
#ifndef WITHOUT_MPI
    MPI_Init(NULL, NULL);
#endif
    tbk_start_timing();
#ifdef WITH_PROBE
    if (tbk_probe_start(NULL) || tbk_probe_now() || tbk_probe_stop())
        return 1;
#endif
    for (int step = 0; step < 5; step++) {
        TBK_SCOPE("step");
    }
#ifdef _OPENMP
#pragma omp parallel num_threads(2)
    tbk_now();
#endif
#ifndef WITHOUT_MPI
    MPI_Barrier(MPI_COMM_WORLD);
    tbk_collect(MPI_COMM_WORLD);
    MPI_Finalize();
#endif
    return tbk_print(stdout);
}
