/* What each MPI call is doing, for checkpoints and traces. Without either, nothing is noted.
 * wrappers.awk puts these calls around MPI's own, by the names of its parameters. */
#ifndef TBK_NOTES_NOTES_H
#define TBK_NOTES_NOTES_H

#include "bindings/pmpi/notes/tracing.h"

ALWAYS_INLINE struct note *own_thread_note(void)
{
    return LIKELY(!tbk_notes.has_threads) ? &tbk_notes.first
           : tbk_own_note                 ? tbk_own_note
                                          : tbk_note_of_thread();
}

/* NULL if this call is not to be noted. */
ALWAYS_INLINE struct note *note_open(call_id id, bool is_poll)
{
    struct note *note = own_thread_note();
    if (UNLIKELY(!note || note->is_open))
        return NULL;
    note->is_open = true;
    note->count = 0;
    note->request_count = 0;
    if (is_poll) {
        note->state.last_poll = id;
        SHARED_ADD(note->state.polls, 1);
    } else {
        note->state.call = id;
        note->state.needs_all = note->state.is_in_call = true;
        SHARED_ADD(note->state.sequence, 1);
    }
    if (UNLIKELY(tbk_notes.are_traced))
        tbk_trace_begin(note, id, is_poll);
    return note;
}

/* There is no telling whether a call that failed has reached other ranks. */
void tbk_note_failure(struct note *note);

ALWAYS_INLINE void note_close(struct note *const *opened)
{
    struct note *note = *opened;
    if (!note)
        return;
    if (UNLIKELY(note->has_failed))
        tbk_note_failure(note);
    if (UNLIKELY(tbk_notes.are_traced))
        tbk_trace_end(note);
    SHARED_ADD(note->state.sequence, note->state.is_in_call);
    note->is_open = note->state.is_in_call = false;
}

/* ---- Before the call ---- */

enum posting { POSTED, PREPARED /* for MPI_Start */, PROBED };

void tbk_note_send(struct note *note, MPI_Comm comm, int peer, int tag, enum posting posting);

/* The size bounds the wait where no count can say whether the message has been sent. */
void tbk_note_receive(struct note *note, MPI_Comm comm, int peer, int tag, enum posting posting,
                      MPI_Count count, MPI_Datatype type);

/* A count below 0 is not known. */
void tbk_note_collective(struct note *note, MPI_Comm comm, int root, MPI_Count count,
                         MPI_Datatype type);

/* On a file or a window. Its size may differ between ranks. */
void tbk_note_collective_on(struct note *note, any_handle handle);

void tbk_note_file_access(MPI_File file, MPI_Count count, MPI_Datatype type);

void tbk_note_requests(struct note *note, int count, const MPI_Request *requests, bool needs_all);
void tbk_note_start(struct note *note, int count, const MPI_Request *requests);

/* ---- After a call that succeeded ---- */

void tbk_note_request(struct note *note, MPI_Request request, uint64_t bytes, bool is_persistent);

#endif
