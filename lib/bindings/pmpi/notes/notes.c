#include "bindings/pmpi/notes/notes.h"

#include "bindings/pmpi/bytes.h"
#include "bindings/pmpi/interpose.h"
#include "bindings/pmpi/notes/channels.h"
#include "bindings/pmpi/notes/requests.h"

/* ---- Operations ---- */

ALWAYS_INLINE struct communicator *communicator_of(MPI_Comm comm)
{
    static struct communicator *recent = tbk_communicators;
    if (LIKELY(recent->handle == HANDLE(OF_MESSAGES, comm) && recent->is_named))
        return recent;
    struct communicator *found = tbk_named_communicator_of(comm);
    recent = found ? found : recent;
    return found;
}

/* To ask about a handle that is no type would raise an error, and not on the program's
 * communicator or file. MPICH's handles have their storage in two bits, and their kind in four. */
static bool is_type(MPI_Datatype type)
{
    if (tbk_mpi.family == MPICH_ABI)
        return type >> 30 != 0 && ((type ^ MPI_DATATYPE_NULL) >> 26) % 16 == 0;
    return type != MPI_DATATYPE_NULL && type != 0;
}

/* Without the lock, as it may ask MPI. */
ALWAYS_INLINE uint64_t bytes_of(MPI_Count count, MPI_Datatype type)
{
    return count < 0 || (count > 0 && !is_type(handle_bits(type))) ? UNKNOWN_BYTES
                                                                   : elements(count, type);
}

/* Gives the operation its number among its channel's messages. */
ALWAYS_INLINE void number_message(struct note *note, struct operation *operation,
                                  enum posting posting)
{
    bool is_wild = operation->peer == WILDCARD || operation->tag == WILDCARD;
    struct message_channel *channel =
        LIKELY(!is_wild) ? channel_of(operation->communicator, operation->peer, operation->tag)
                         : NULL;
    uint64_t *count = !channel                            ? NULL
                      : operation->kind == OPERATION_SEND ? &channel->counts.sent
                                                          : &channel->counts.posted;
    operation->number = !count ? 0 : posting == PROBED ? *count + 1 : ++*count;
    if (UNLIKELY(is_wild))
        tbk_notes.first.state.had_wildcards = true;
    if (UNLIKELY(tbk_notes.are_traced) && operation->kind == OPERATION_SEND)
        tbk_trace_sent(note, operation);
}

ALWAYS_INLINE struct operation *add_message(struct note *note, enum operation_kind kind,
                                            MPI_Comm comm, int peer, int tag, enum posting posting)
{
    notes_lock();
    const struct communicator *communicator = communicator_of(comm);
    struct operation *operation = &note->own[note->count++];
    if (LIKELY(communicator)) {
        *operation = (struct operation){communicator->id,
                                        0,
                                        UNKNOWN_BYTES,
                                        world_rank(communicator, peer),
                                        tag < 0 ? WILDCARD : tag,
                                        kind,
                                        (uint32_t)(communicator - tbk_communicators)};
        if (posting != PREPARED)
            number_message(note, operation, posting);
    } else {
        *operation = (struct operation){.kind = OPERATION_UNKNOWN};
    }
    notes_unlock();
    return operation;
}

void tbk_note_send(struct note *note, MPI_Comm comm, int peer, int tag, enum posting posting)
{
    if (peer != MPI_PROC_NULL)
        add_message(note, OPERATION_SEND, comm, peer, tag, posting);
}

void tbk_note_receive(struct note *note, MPI_Comm comm, int peer, int tag, enum posting posting,
                      MPI_Count count, MPI_Datatype type)
{
    if (peer != MPI_PROC_NULL)
        add_message(note, OPERATION_RECEIVE, comm, peer, tag, posting)->bytes =
            bytes_of(count, type);
}

/* Any call on a file may have to flush what came before it, so those bytes say how long it can
 * take. */
ALWAYS_INLINE void add_collective(struct note *note, struct communicator *communicator, int root,
                                  uint64_t bytes)
{
    struct operation *operation = &note->own[note->count++];
    if (UNLIKELY(!communicator || communicator->is_in_doubt)) {
        *operation = (struct operation){.kind = OPERATION_UNKNOWN};
        return;
    }
    uint64_t number = ++communicator->collectives;
    root = communicator->peers.are_remote ? NO_ROOT : world_rank(communicator, root);
    communicator->past[number % PAST_COLLECTIVES] =
        (struct past_collective){number, bytes, note->state.call, root};
    *operation = (struct operation){communicator->id,
                                    number,
                                    communicator->file_bytes > 0 ? communicator->file_bytes : bytes,
                                    root,
                                    0,
                                    OPERATION_COLLECTIVE,
                                    (uint32_t)(communicator - tbk_communicators)};
}

/* On an intercommunicator, MPI ignores some ranks' types. */
void tbk_note_collective(struct note *note, MPI_Comm comm, int root, MPI_Count count,
                         MPI_Datatype type)
{
    notes_lock();
    struct communicator *communicator = communicator_of(comm);
    bool has_size = communicator && !communicator->peers.are_remote;
    notes_unlock();
    uint64_t bytes = has_size ? bytes_of(count, type) : UNKNOWN_BYTES;
    notes_lock();
    add_collective(note, communicator, root, bytes);
    notes_unlock();
}

void tbk_note_collective_on(struct note *note, any_handle handle)
{
    notes_lock();
    add_collective(note, tbk_communicator_of(handle), NO_ROOT, UNKNOWN_BYTES);
    notes_unlock();
}

void tbk_note_file_access(MPI_File file, MPI_Count count, MPI_Datatype type)
{
    uint64_t bytes = bytes_of(count, type);
    notes_lock();
    struct communicator *communicator = tbk_communicator_of(HANDLE(OF_FILE, file));
    if (communicator && bytes != UNKNOWN_BYTES)
        communicator->file_bytes += bytes;
    notes_unlock();
}

/* Programs try to open files that may not exist, and all ranks learn the outcome together. */
void tbk_note_failure(struct note *note)
{
    note->has_failed = false;
    if (call_function(note->state.call) % FUNCTIONS == FUNCTION_File_open)
        return;
    notes_lock();
    for (const struct operation *own = note->own; own < note->own + note->count; own++)
        if (own->kind == OPERATION_COLLECTIVE)
            tbk_communicators[own->slot].is_in_doubt |=
                tbk_communicators[own->slot].id == own->communicator;
        else if (own->kind != OPERATION_UNKNOWN)
            SHARED_SET(tbk_notes.counts_are_unsure, true);
    notes_unlock();
}

/* ---- Requests ---- */

void tbk_note_requests(struct note *note, int count, const MPI_Request *requests, bool needs_all)
{
    if (!requests || count <= 0)
        return;
    int shown = !note->state.is_in_call ? 0 : count < REQUESTS_SHOWN ? count : REQUESTS_SHOWN;
    for (int i = 0; i < shown; i++)
        note->requests[i] = handle_at(requests, i);
    note->state.needs_all = needs_all;
    note->request_count = count;
    if (UNLIKELY(tbk_notes.are_traced))
        tbk_trace_keep_requests(note, requests);
}

/* Of MPI_Isendrecv, the receive. A call that is not followed leaves a request that is not known. */
void tbk_note_request(struct note *note, MPI_Request request, uint64_t bytes, bool is_persistent)
{
    struct operation operation = note->count > 0 ? note->own[note->count - 1]
                                                 : (struct operation){.kind = OPERATION_UNKNOWN};
    operation.bytes =
        operation.kind == OPERATION_COLLECTIVE || note->count > 1 ? operation.bytes : bytes;
    notes_lock();
    tbk_request_set(request, &operation, is_persistent);
    notes_unlock();
}

void tbk_note_start(struct note *note, int count, const MPI_Request *requests)
{
    notes_lock();
    for (int i = 0; requests && i < count; i++) {
        struct noted_request *request = tbk_request_of(handle_at(requests, i));
        tbk_notes.counts_are_unsure |= !request;
        if (request && request->operation.kind != OPERATION_UNKNOWN) {
            request->is_pending = true;
            number_message(note, &request->operation, POSTED);
        }
    }
    notes_unlock();
}
