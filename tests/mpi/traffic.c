/* What a collect asks of MPI, seen as another tool would see it. */
#include <math.h>

#include "tap_mpi.h"

static struct traffic {
    int collectives, reductions, duplicates, frees, messages;
    bool user_operation, errors_return;
} seen;
static bool spoil_reduction;

int MPI_Reduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, int root,
               MPI_Comm comm)
{
    MPI_Errhandler handler;
    PMPI_Comm_get_errhandler(comm, &handler);
    seen.errors_return = handler == MPI_ERRORS_RETURN && comm != MPI_COMM_WORLD;
    PMPI_Errhandler_free(&handler);
    seen.user_operation = op != MPI_SUM && op != MPI_MIN && op != MPI_MAX;
    seen.collectives++;
    seen.reductions++;
    int code = PMPI_Reduce(in, out, count, type, op, root, comm);
    return spoil_reduction ? MPI_ERR_OTHER : code;
}

int MPI_Allreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    seen.collectives++;
    return PMPI_Allreduce(in, out, count, type, op, comm);
}

int MPI_Bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    seen.collectives++;
    return PMPI_Bcast(buffer, count, type, root, comm);
}

int MPI_Recv(void *buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
             MPI_Status *status)
{
    seen.messages++;
    return PMPI_Recv(buffer, count, type, from, tag, comm, status);
}

int MPI_Comm_create(MPI_Comm comm, MPI_Group group, MPI_Comm *copy)
{
    seen.duplicates++;
    return PMPI_Comm_create(comm, group, copy);
}

int MPI_Comm_free(MPI_Comm *comm)
{
    seen.frees++;
    return PMPI_Comm_free(comm);
}

static struct traffic collect(MPI_Comm comm)
{
    seen = (struct traffic){0};
    tbk_collect(comm);
    return seen;
}

int main(void)
{
    tap_mpi_begin();
    use_test_clock();
    tbk_start_timing();
    is(collect(MPI_COMM_WORLD).duplicates, 1, "the first collect makes a private communicator");
    for (int i = 0; i < 5000; i++) {
        char name[32];
        snprintf(name, sizeof name, "account %d", i);
        spend(tbk_account_named(name), 1);
    }
    struct traffic same = collect(MPI_COMM_WORLD);
    ok(same.duplicates == 0 && same.errors_return, "it is kept, and returns errors");
    ok(same.reductions == 1 && same.user_operation,
       "the figures travel in one MPI_Reduce with an operation of its own");
    ok(same.collectives == 3 && same.messages == 0, "5,000 equal rows take three collective calls");
    spend(TBK_EXAMINE1 + rank % 4, 1);
    struct traffic different = collect(MPI_COMM_WORLD);
    ok(different.collectives <= 8 && different.messages <= 2 * ceil(log2(ranks)),
       "different rows take log P steps");

    spoil_reduction = rank == ranks - 1;
    is(tbk_collect(MPI_COMM_WORLD), TBK_ERR_MPI, "an MPI error on one rank is an error on all");
    is(tbk_save(scratch_path("stale.json")), TBK_ERR_MPI, "and no stale profile is saved");
    spoil_reduction = false;

    MPI_Comm copy;
    PMPI_Comm_dup(MPI_COMM_WORLD, &copy);
    is(collect(copy).duplicates, 1, "a copy of the communicator gets its own");
    PMPI_Comm_free(&copy);
    is(seen.frees, 1, "which is freed with it");
    tap_mpi_end();
    return tap_done();
}
