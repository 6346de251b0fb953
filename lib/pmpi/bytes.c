#include "pmpi/bytes.h"

static MPI_Count count_for(struct counts counts, uint64_t peer)
{
    return counts.ints ? counts.ints[peer] : counts.large ? counts.large[peer] : counts.same;
}

static bool is_inter(MPI_Comm comm)
{
    int inter = 0;
    PMPI_Comm_test_inter(comm, &inter);
    return inter;
}

static int own_rank(MPI_Comm comm)
{
    int rank = 0;
    PMPI_Comm_rank(comm, &rank);
    return rank;
}

uint64_t tbk_group_size(MPI_Comm comm)
{
    int size = 0;
    PMPI_Comm_size(comm, &size);
    return (uint64_t)size;
}

uint64_t tbk_peers(MPI_Comm comm)
{
    int size = 0;
    (is_inter(comm) ? PMPI_Comm_remote_size : PMPI_Comm_size)(comm, &size);
    return (uint64_t)size;
}

uint64_t tbk_neighbours(MPI_Comm comm)
{
    int topology = MPI_UNDEFINED, count = 0, sources, weighted;
    PMPI_Topo_test(comm, &topology);
    if (topology == MPI_CART)
        PMPI_Cartdim_get(comm, &count);
    else if (topology == MPI_GRAPH)
        PMPI_Graph_neighbors_count(comm, own_rank(comm), &count);
    else if (topology == MPI_DIST_GRAPH)
        PMPI_Dist_graph_neighbors_count(comm, &sources, &count, &weighted);
    return (uint64_t)count * (topology == MPI_CART ? 2 : 1);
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
        sum += elements(count_for(counts, peer), types[peer]);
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
