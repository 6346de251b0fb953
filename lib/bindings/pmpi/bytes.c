#include "bindings/pmpi/bytes.h"

#include <stdlib.h>

_Thread_local struct sized_type tbk_recent_type __attribute__((tls_model("initial-exec")));

uint64_t tbk_size_of_type(MPI_Datatype type)
{
    MPI_Count size = 0;
    PMPI(Type_size_x)(type, &size);
    if (size > 0 && (type == MPI_DOUBLE || type == MPI_INT || type == MPI_FLOAT ||
                     type == MPI_BYTE || type == MPI_DOUBLE_PRECISION || type == MPI_INTEGER))
        tbk_recent_type = (struct sized_type){type, (uint64_t)size};
    return size > 0 ? (uint64_t)size : 0;
}

static MPI_Count count_for(struct counts counts, uint64_t peer)
{
    return counts.ints ? counts.ints[peer] : counts.large ? counts.large[peer] : counts.same;
}

static bool is_inter(MPI_Comm comm)
{
    int inter = 0;
    PMPI(Comm_test_inter)(comm, &inter);
    return inter;
}

static int own_rank(MPI_Comm comm)
{
    int rank = 0;
    PMPI(Comm_rank)(comm, &rank);
    return rank;
}

uint64_t tbk_group_size(MPI_Comm comm)
{
    int size = 0;
    PMPI(Comm_size)(comm, &size);
    return (uint64_t)size;
}

uint64_t tbk_peers(MPI_Comm comm)
{
    int size = 0;
    (is_inter(comm) ? PMPI(Comm_remote_size) : PMPI(Comm_size))(comm, &size);
    return (uint64_t)size;
}

static int *cartesian_destinations(MPI_Comm comm, int *count)
{
    int dimensions = 0;
    PMPI(Cartdim_get)(comm, &dimensions);
    *count = 2 * dimensions;
    int *ranks = calloc((size_t)*count + 1, sizeof *ranks);
    for (int at = 0; ranks && at < *count; at += 2)
        PMPI(Cart_shift)(comm, at / 2, 1, &ranks[at], &ranks[at + 1]);
    return ranks;
}

static int *graph_destinations(MPI_Comm comm, int *count)
{
    PMPI(Graph_neighbors_count)(comm, own_rank(comm), count);
    int *ranks = calloc((size_t)*count + 1, sizeof *ranks);
    if (ranks)
        PMPI(Graph_neighbors)(comm, own_rank(comm), *count, ranks);
    return ranks;
}

/* MPI also wants room for the sources and for both kinds of weights. */
static int *distributed_destinations(MPI_Comm comm, int *count)
{
    int sources = 0, weighted;
    PMPI(Dist_graph_neighbors_count)(comm, &sources, count, &weighted);
    size_t room = (size_t)(sources > *count ? sources : *count) + 1;
    int *ranks = calloc(4 * room, sizeof *ranks);
    if (ranks)
        PMPI(Dist_graph_neighbors)
    (comm, sources, ranks + room, ranks + 2 * room, *count, ranks, ranks + 3 * room);
    return ranks;
}

/* Where the topology's edges out of this rank lead, to be freed. NULL without memory. */
static int *destinations(MPI_Comm comm, int *count)
{
    int topology = MPI_UNDEFINED;
    PMPI(Topo_test)(comm, &topology);
    return topology == MPI_CART    ? cartesian_destinations(comm, count)
           : topology == MPI_GRAPH ? graph_destinations(comm, count)
                                   : distributed_destinations(comm, count);
}

uint64_t tbk_to_neighbours(struct counts counts, const MPI_Datatype *types, bool is_mixed,
                           MPI_Comm comm)
{
    int count = 0, *ranks = destinations(comm, &count);
    uint64_t sum = 0;
    for (int edge = 0; edge < count; edge++)
        sum += with_peer(ranks ? ranks[edge] : 0, count_for(counts, (uint64_t)edge),
                         handle_at(types, is_mixed ? edge : 0));
    free(ranks);
    return sum;
}

uint64_t tbk_to_any_neighbour(MPI_Count count, MPI_Datatype type, MPI_Comm comm)
{
    return tbk_to_neighbours(ALL(count), &type, false, comm) > 0 ? elements(count, type) : 0;
}

uint64_t tbk_sum_of(struct counts counts, MPI_Datatype type, uint64_t peers)
{
    if (!counts.ints && !counts.large)
        return elements(counts.same * (MPI_Count)peers, type);
    MPI_Count sum = 0;
    for (uint64_t peer = 0; peer < peers; peer++)
        sum += count_for(counts, peer);
    return elements(sum, type);
}

uint64_t tbk_sum_of_mixed(struct counts counts, const MPI_Datatype *types, uint64_t peers)
{
    uint64_t sum = 0;
    for (uint64_t peer = 0; peer < peers; peer++)
        sum += elements(count_for(counts, peer), handle_at(types, (ptrdiff_t)peer));
    return sum;
}

/* In place, a rank's own part lies in the buffer that it receives into. */
uint64_t tbk_gathered(const void *in, struct counts in_count, MPI_Datatype in_type,
                      struct counts out_counts, MPI_Datatype out_type, int root, MPI_Comm comm)
{
    if (root == MPI_PROC_NULL)
        return 0;
    if (root == MPI_ROOT)
        return tbk_sum_of(out_counts, out_type, tbk_peers(comm));
    if (is_in_place(in))
        return elements(count_for(out_counts, (uint64_t)own_rank(comm)), out_type);
    return elements(in_count.same, in_type);
}

uint64_t tbk_scattered(struct counts in_counts, MPI_Datatype in_type, MPI_Count out_count,
                       MPI_Datatype out_type, int root, MPI_Comm comm)
{
    if (root == MPI_ROOT || (root == own_rank(comm) && !is_inter(comm)))
        return tbk_sum_of(in_counts, in_type, tbk_peers(comm));
    return with_peer(root, out_count, out_type);
}
