/* The bytes of the buffer that this rank sends or writes; for receives and reads, of the one that
 * it posts. Nothing here touches an argument that MPI ignores on this rank. */
#ifndef TBK_PMPI_BYTES_H
#define TBK_PMPI_BYTES_H

#include <stdbool.h>
#include <stdint.h>

#include "bindings/pmpi/next.h"

/* A count for each peer: the same for all, or from an array of either width. */
struct counts {
    MPI_Count same;
    const int *ints;
    const MPI_Count *large;
};

#define ALL(count) ((struct counts){.same = (count)})
#define EACH(array) \
    ((struct counts){.ints = _Generic(array, const int *: (array), default: NULL), .large = _Generic(array, const int *: NULL, default: (array))})

static inline bool is_in_place(const void *buffer)
{
    return (intptr_t)buffer == tbk_mpi.IN_PLACE;
}

/* The last of MPI's own types that this thread has asked about, since its size stays true. */
extern _Thread_local struct sized_type {
    MPI_Datatype type;
    uint64_t size;
} tbk_recent_type __attribute__((tls_model("initial-exec"), visibility("hidden")));

uint64_t tbk_size_of_type(MPI_Datatype type);

static inline uint64_t elements(MPI_Count count, MPI_Datatype type)
{
    type = handle_bits(type);
    return count <= 0 ? 0
                      : (uint64_t)count * (type == tbk_recent_type.type ? tbk_recent_type.size
                                                                        : tbk_size_of_type(type));
}

static inline uint64_t with_peer(int peer, MPI_Count count, MPI_Datatype type)
{
    return peer == MPI_PROC_NULL ? 0 : elements(count, type);
}

uint64_t tbk_group_size(MPI_Comm comm);

/* The ranks that a collective sends to: of an intercommunicator, the other group. */
uint64_t tbk_peers(MPI_Comm comm);

/* Over the topology's edges that lead from this rank to another. If the types are not mixed, the
 * first is for all. The second function counts the one buffer that all neighbours get. */
uint64_t tbk_to_neighbours(struct counts counts, const MPI_Datatype *types, bool is_mixed,
                           MPI_Comm comm);
uint64_t tbk_to_any_neighbour(MPI_Count count, MPI_Datatype type, MPI_Comm comm);

uint64_t tbk_sum_of(struct counts counts, MPI_Datatype type, uint64_t peers);
uint64_t tbk_sum_of_mixed(struct counts counts, const MPI_Datatype *types, uint64_t peers);

uint64_t tbk_gathered(const void *in, struct counts in_count, MPI_Datatype in_type,
                      struct counts out_counts, MPI_Datatype out_type, int root, MPI_Comm comm);
uint64_t tbk_scattered(struct counts in_counts, MPI_Datatype in_type, MPI_Count out_count,
                       MPI_Datatype out_type, int root, MPI_Comm comm);

#endif
