#include "mpi/channel.h"

#include <limits.h>
#include <stdint.h>
#include <timebook.h>

enum { TAG_OFFER, TAG_ANSWER, TAG_BYTES };

static int status_of(int mpi_code)
{
    return mpi_code == MPI_SUCCESS ? 0 : TBK_ERR_MPI;
}

bool tbk_mpi_is_running(void)
{
    int initialized = 0, finalized = 1;
    MPI_Initialized(&initialized);
    MPI_Finalized(&finalized);
    return initialized && !finalized;
}

/* The attribute is the duplicate's Fortran handle, which fits a pointer and so needs no memory. */
static MPI_Comm comm_of(void *attribute)
{
    return MPI_Comm_f2c((MPI_Fint)(intptr_t)attribute);
}

static int free_duplicate(MPI_Comm comm, int key, void *attribute, void *unused)
{
    (void)comm, (void)key, (void)unused;
    if (tbk_mpi_is_running()) {
        MPI_Comm duplicate = comm_of(attribute);
        MPI_Comm_free(&duplicate);
    }
    return MPI_SUCCESS;
}

static int attribute_key(void)
{
    static int shared = MPI_KEYVAL_INVALID;
    int key = __atomic_load_n(&shared, __ATOMIC_ACQUIRE), made;
    if (key != MPI_KEYVAL_INVALID ||
        MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free_duplicate, &made, NULL) != MPI_SUCCESS)
        return key;
    if (__atomic_compare_exchange_n(&shared, &key, made, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        return made;
    MPI_Comm_free_keyval(&made);
    return key;
}

/* Either all ranks keep the duplicate or none does, or the next call would not match. */
static int duplicate(struct channel *channel, MPI_Comm comm, int key)
{
    /* The program's handler would end the job if MPI has run out of communicators. */
    MPI_Errhandler programs_handler;
    MPI_Comm_get_errhandler(comm, &programs_handler);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    int made = status_of(MPI_Comm_dup(comm, &channel->comm)), kept = made;
    if (made == 0) {
        MPI_Comm_set_errhandler(channel->comm, MPI_ERRORS_RETURN);
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        void *attribute = (void *)(intptr_t)MPI_Comm_c2f(channel->comm);
        kept = status_of(MPI_Comm_set_attr(comm, key, attribute));
    }
    int status = tbk_channel_agree(&(struct channel){.comm = comm}, kept);
    if (status != 0 && kept == 0)
        MPI_Comm_delete_attr(comm, key);
    else if (status != 0 && made == 0)
        MPI_Comm_free(&channel->comm);
    MPI_Comm_set_errhandler(comm, programs_handler);
    MPI_Errhandler_free(&programs_handler);
    return status;
}

int tbk_channel_prepare(struct channel *channel, MPI_Comm comm)
{
    if (!tbk_mpi_is_running())
        return TBK_ERR_MPI;
    int is_inter = 0;
    if (comm == MPI_COMM_NULL || comm == (MPI_Comm)0 ||
        MPI_Comm_test_inter(comm, &is_inter) != MPI_SUCCESS || is_inter)
        return TBK_ERR_ARGUMENT;
    MPI_Comm_rank(comm, &channel->rank);
    MPI_Comm_size(comm, &channel->size);
    channel->comm = comm;
    return 0;
}

int tbk_channel_open(struct channel *channel)
{
    MPI_Comm comm = channel->comm;
    int key = attribute_key(), found = 0;
    void *attribute = NULL;
    if (key != MPI_KEYVAL_INVALID)
        MPI_Comm_get_attr(comm, key, (void *)&attribute, &found);
    if (!found)
        return duplicate(channel, comm, key);
    channel->comm = comm_of(attribute);
    return 0;
}

int tbk_channel_compare(const struct channel *channel, int status, uint64_t digest, bool *same)
{
    /* The least of a number and of its negative give both extremes in one call. */
    int64_t mine[] = {status, (int64_t)(digest >> 1), -(int64_t)(digest >> 1)}, least[3] = {0};
    int called = status_of(MPI_Allreduce(mine, least, 3, MPI_INT64_T, MPI_MIN, channel->comm));
    *same = least[1] == -least[2];
    return called != 0 ? called : (int)least[0];
}

int tbk_channel_agree(const struct channel *channel, int status)
{
    bool same;
    return tbk_channel_compare(channel, status, 0, &same);
}

/* What a sender announces: its error, or the size of its bytes. */
static int offer_of(int status, const struct buffer *bytes)
{
    return status != 0             ? status
           : bytes->failed         ? TBK_ERR_MEMORY
           : bytes->size > INT_MAX ? TBK_ERR_LIMIT
                                   : (int)bytes->size;
}

static int make_room(int offer, struct buffer *bytes)
{
    if (offer < 0)
        return offer;
    bytes->size = 0;
    return buffer_extend(bytes, (size_t)offer) ? 0 : TBK_ERR_MEMORY;
}

int tbk_channel_send(const struct channel *channel, int to, int status, const struct buffer *bytes)
{
    int offer = offer_of(status, bytes), answer = 0;
    if (MPI_Sendrecv(&offer, 1, MPI_INT, to, TAG_OFFER, &answer, 1, MPI_INT, to, TAG_ANSWER,
                     channel->comm, MPI_STATUS_IGNORE) != MPI_SUCCESS)
        return TBK_ERR_MPI;
    if (answer != 0)
        return answer;
    return status_of(MPI_Send(bytes->data, offer, MPI_BYTE, to, TAG_BYTES, channel->comm));
}

int tbk_channel_receive(const struct channel *channel, int from, int status, struct buffer *bytes)
{
    int offer = 0;
    if (MPI_Recv(&offer, 1, MPI_INT, from, TAG_OFFER, channel->comm, MPI_STATUS_IGNORE) !=
        MPI_SUCCESS)
        offer = TBK_ERR_MPI;
    int answer = status != 0 ? status : make_room(offer, bytes);
    if (MPI_Send(&answer, 1, MPI_INT, from, TAG_ANSWER, channel->comm) != MPI_SUCCESS)
        return TBK_ERR_MPI;
    if (answer != 0)
        return answer;
    return status_of(
        MPI_Recv(bytes->data, offer, MPI_BYTE, from, TAG_BYTES, channel->comm, MPI_STATUS_IGNORE));
}

int tbk_channel_broadcast(const struct channel *channel, int status, struct buffer *bytes)
{
    int offer = offer_of(status, bytes);
    if (MPI_Bcast(&offer, 1, MPI_INT, 0, channel->comm) != MPI_SUCCESS)
        status = TBK_ERR_MPI;
    if (status == 0 && (channel->rank != 0 || offer < 0))
        status = make_room(offer, bytes);
    status = tbk_channel_agree(channel, status);
    if (status != 0)
        return status;
    return tbk_channel_agree(channel,
                             status_of(MPI_Bcast(bytes->data, offer, MPI_BYTE, 0, channel->comm)));
}

int tbk_channel_reduce(const struct channel *channel, int status, uint64_t digest, bool *same,
                       const struct buffer *doubles, struct buffer *result,
                       MPI_User_function *combine)
{
    MPI_Datatype whole = MPI_DATATYPE_NULL;
    MPI_Op operation = MPI_OP_NULL;
    int bytes = offer_of(status, doubles);
    /* With MPI_IN_PLACE, MPI would make two copies of its own, and not survive failing to. */
    status = bytes < 0 || channel->rank == 0 ? make_room(bytes, result) : 0;
    if (status == 0 &&
        (MPI_Type_contiguous(bytes / (int)sizeof(double), MPI_DOUBLE, &whole) != MPI_SUCCESS ||
         MPI_Type_commit(&whole) != MPI_SUCCESS ||
         MPI_Op_create(combine, true, &operation) != MPI_SUCCESS))
        status = TBK_ERR_MPI;
    status = tbk_channel_compare(channel, status, digest + 2 * (uint64_t)bytes, same);
    if (status == 0 && *same) {
        int code = MPI_Reduce(doubles->data, result->data, 1, whole, operation, 0, channel->comm);
        status = tbk_channel_agree(channel, status_of(code));
    }
    if (operation != MPI_OP_NULL)
        MPI_Op_free(&operation);
    if (whole != MPI_DATATYPE_NULL)
        MPI_Type_free(&whole);
    return status;
}
