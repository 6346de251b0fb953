/* What libtimebook-pmpi adds to an MPI call. The calls are the cheapest that MPI has, so that
 * little of the cost can hide behind them. */
#include <dlfcn.h>
#include <string.h>
#include <timebook/mpi.h>

#include "measure.h"

static struct calls {
    __typeof__(&MPI_Allreduce) allreduce;
    __typeof__(&MPI_Iprobe) iprobe;
    __typeof__(&MPI_Test) test;
} wrapped = {MPI_Allreduce, MPI_Iprobe, MPI_Test}, bare;

static MPI_Request unanswered;

enum shape { ALLREDUCE, IPROBE, IN_FRAMES, EMPTY_POLL };

static void call(const struct calls *calls, enum shape shape)
{
    double in = 1, out;
    int found;
    for (int i = 0; i < PAIRS_PER_BATCH; i++) {
        if (shape == IN_FRAMES)
            tbk_start();
        if (shape == IPROBE)
            calls->iprobe(MPI_PROC_NULL, 0, MPI_COMM_SELF, &found, MPI_STATUS_IGNORE);
        else if (shape == EMPTY_POLL)
            calls->test(&unanswered, &found, MPI_STATUS_IGNORE);
        else
            calls->allreduce(&in, &out, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_SELF);
        if (shape == IN_FRAMES)
            tbk_stop(TBK_EXAMINE1);
    }
}

static void call_wrapped(int shape)
{
    call(&wrapped, (enum shape)shape);
}

static void call_bare(int shape)
{
    call(&bare, (enum shape)shape);
}

/* In MPI's own library, which is the one that has a function that is not wrapped. */
static void find_bare(void *function, const char *name)
{
    Dl_info library;
    dladdr(dlsym(RTLD_DEFAULT, "PMPI_Get_version"), &library);
    void *symbol = dlsym(dlopen(library.dli_fname, RTLD_NOW | RTLD_NOLOAD), name);
    memcpy(function, (const void *)&symbol, sizeof symbol);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    find_bare((void *)&bare.allreduce, "PMPI_Allreduce");
    find_bare((void *)&bare.iprobe, "PMPI_Iprobe");
    find_bare((void *)&bare.test, "PMPI_Test");
    MPI_Irecv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF, &unanswered);
    tbk_start_timing();
    tbk_start();
    struct pair_case cases[] = {
        {"MPI_Allreduce on one rank", call_wrapped, ALLREDUCE, 1.4, .baseline = call_bare},
        {"MPI_Iprobe of no rank", call_wrapped, IPROBE, 1.4, .baseline = call_bare},
        {"MPI_Allreduce, each in a frame of its own", call_wrapped, IN_FRAMES, 1.6,
         .baseline = call_bare},
        {"MPI_Test that finds nothing", call_wrapped, EMPTY_POLL, 0.4, .baseline = call_bare},
    };
    bench_pairs(cases, sizeof cases / sizeof *cases);
    MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF);
    MPI_Wait(&unanswered, MPI_STATUS_IGNORE);
    MPI_Finalize();
    return 0;
}
