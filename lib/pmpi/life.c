/* The library's start, and the start and end of MPI. */
#include <pthread.h>

#include "pmpi/interpose.h"
#include "pmpi/run.h"

static enum { NOT_SEEN, STARTED, ENDED } seen;

/* If the program's calls go to MPI's own definitions, it was linked after MPI. */
static bool is_hidden(void)
{
    return !tbk_is_first_definition("MPI_Send") && !tbk_is_first_definition("PMPI_Send");
}

static void prepare(void)
{
    tbk_run_read_order();
    tbk_refuse_other_mpi();
    tbk_find_unseen_code();
    tbk_private_watch_mpi(tbk_function_names, is_hidden() ? MPI_BYPASSED : MPI_UNWATCHED);
    tbk_run_begin();
}

/* Another library's constructor may start MPI before this one has run. */
__attribute__((constructor)) static void prepare_once(void)
{
    static pthread_once_t prepared = PTHREAD_ONCE_INIT;
    pthread_once(&prepared, prepare);
}

static uint64_t begin_start_up(enum function function, const void *caller_of_pmpi)
{
    prepare_once();
    if (seen != NOT_SEEN)
        return NO_CALL;
    seen = STARTED;
    tbk_refuse_other_mpi(); /* it may have been loaded since */
    if (is_unseen(caller_of_pmpi))
        tbk_unseen_code.size = 0;
    tbk_private_watch_mpi(tbk_function_names, MPI_WATCHED);
    tbk_run_claim();
    return tbk_private_call_begin(function);
}

static int end(uint64_t start, enum function function, int code)
{
    if (start != NO_CALL)
        tbk_private_call_end(start, function, 0, 0);
    if (function != FUNCTION_Finalize) /* what is measured from the start of MPI begins now */
        tbk_private_watch_mpi(tbk_function_names, MPI_WATCHED);
    return code;
}

static uint64_t begin_finalize(void)
{
    if (seen == STARTED) {
        seen = ENDED;
        tbk_run_report_over_ranks();
    }
    return tbk_private_call_begin(FUNCTION_Finalize);
}

#define DEFINE(prefix, caller)                                                              \
    EXPORTED int prefix##_Init(int *argc, char ***argv)                                     \
    {                                                                                       \
        uint64_t start = begin_start_up(FUNCTION_Init, caller);                             \
        return end(start, FUNCTION_Init, NEXT(prefix##_Init)(argc, argv));                  \
    }                                                                                       \
    EXPORTED int prefix##_Init_thread(int *argc, char ***argv, int required, int *provided) \
    {                                                                                       \
        uint64_t start = begin_start_up(FUNCTION_Init_thread, caller);                      \
        return end(start, FUNCTION_Init_thread,                                             \
                   NEXT(prefix##_Init_thread)(argc, argv, required, provided));             \
    }                                                                                       \
    EXPORTED int prefix##_Finalize(void)                                                    \
    {                                                                                       \
        uint64_t start = begin_finalize();                                                  \
        return end(start, FUNCTION_Finalize, NEXT(prefix##_Finalize)());                    \
    }

DEFINE(MPI, NULL)
DEFINE(PMPI, __builtin_return_address(0))

/* Fortran's start is wrapped for two reasons. It makes a linker keep this library, and it shows
 * whether the binding reaches the C functions at all. */
static void check_fortran(void)
{
    if (seen != NOT_SEEN)
        return;
    seen = STARTED;
    tbk_private_watch_mpi(tbk_function_names, MPI_BYPASSED);
    tbk_run_claim();
}

#define DEFINE_FORTRAN(init, init_thread)                                               \
    EXPORTED void init(MPI_Fint *error);                                                \
    void init(MPI_Fint *error)                                                          \
    {                                                                                   \
        NEXT(init)(error);                                                              \
        check_fortran();                                                                \
    }                                                                                   \
    EXPORTED void init_thread(MPI_Fint *required, MPI_Fint *provided, MPI_Fint *error); \
    void init_thread(MPI_Fint *required, MPI_Fint *provided, MPI_Fint *error)           \
    {                                                                                   \
        NEXT(init_thread)(required, provided, error);                                   \
        check_fortran();                                                                \
    }

DEFINE_FORTRAN(mpi_init_, mpi_init_thread_)
DEFINE_FORTRAN(mpi_init_f08_, mpi_init_thread_f08_)
