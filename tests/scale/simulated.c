/* Measures a collect under SimGrid, and prints "# cost WORKLOAD RANKS SECONDS BYTES". The bytes are
 * read off the link into rank 0's host, so they include what MPI's own algorithms send. */
#include <math.h>
#include <stdlib.h>
#include <time.h>

/* After those, since these use size_t without declaring it. */
#include <simgrid/link.h>
#include <simgrid/plugins/load.h>

#include "network.h"
#include "tap_mpi.h"

static sg_link_t into_rank_0;

/* Unlike a barrier, this sends nothing and lets all ranks go at the same instant. What comes
 * between two of these must take less than the period. */
static double await_next_period(void)
{
    const double period = 10;
    double now = MPI_Wtime(), seconds = period * (floor(now / period + 1e-6) + 1) - now;
    struct timespec pause = {(time_t)seconds, (long)(1e9 * fmod(seconds, 1))};
    nanosleep(&pause, NULL);
    return MPI_Wtime();
}

typedef int collective(MPI_Comm);

static void set_all_latencies(double seconds)
{
    sg_link_t *links = sg_link_list();
    for (size_t i = 0, count = sg_link_count(); i < count; i++)
        sg_link_set_latency(links[i], seconds);
    free((void *)links);
}

/* SimGrid's meter counts a link as busy during a message's latency, so that is taken away. */
static double bytes_into_rank_0(collective *call, int *status)
{
    double latency = sg_link_get_latency(into_rank_0);
    MPI_Barrier(MPI_COMM_WORLD);
    await_next_period();
    if (rank == 0)
        set_all_latencies(0);
    double before = sg_link_get_cum_load(into_rank_0);
    await_next_period();
    *status = call(MPI_COMM_WORLD);
    await_next_period();
    double bytes = sg_link_get_cum_load(into_rank_0) - before;
    if (rank == 0)
        set_all_latencies(latency);
    await_next_period();
    return bytes;
}

/* On rank 0: from a common start until the last rank is done. */
static double seconds_of(collective *call, int *status)
{
    double start = await_next_period(), longest = 0;
    *status = call(MPI_COMM_WORLD);
    double seconds = MPI_Wtime() - start;
    await_next_period();
    MPI_Reduce(&seconds, &longest, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
    return longest;
}

enum { KNOWN_BYTES = 100000, KNOWN_PEERS = 3 };

/* Messages of unequal size that overlap, and others out of rank 0 that must not count. */
static int swap_known_bytes(MPI_Comm comm)
{
    static char out[KNOWN_PEERS * KNOWN_BYTES], in[KNOWN_PEERS][KNOWN_PEERS * KNOWN_BYTES];
    MPI_Request requests[KNOWN_PEERS];
    if (rank > KNOWN_PEERS)
        return MPI_SUCCESS;
    if (rank > 0)
        return MPI_Sendrecv(out, rank * KNOWN_BYTES, MPI_BYTE, 0, 0, in, KNOWN_BYTES, MPI_BYTE, 0,
                            0, comm, MPI_STATUS_IGNORE);
    for (int peer = 1; peer <= KNOWN_PEERS; peer++)
        MPI_Irecv(in[peer - 1], peer * KNOWN_BYTES, MPI_BYTE, peer, 0, comm, &requests[peer - 1]);
    for (int peer = 1; peer <= KNOWN_PEERS; peer++)
        MPI_Send(out, KNOWN_BYTES, MPI_BYTE, peer, 0, comm);
    return MPI_Waitall(KNOWN_PEERS, requests, MPI_STATUSES_IGNORE);
}

void network_prepare(void)
{
    into_rank_0 = sg_link_by_name("cluster_link_0_DOWN");
    if (rank == 0)
        sg_link_load_track(into_rank_0);
    int status;
    double bytes = bytes_into_rank_0(swap_known_bytes, &status);
    root_ok(status == MPI_SUCCESS && fabs(bytes / ((1 + 2 + 3) * KNOWN_BYTES) - 1) < 1e-3,
            "the link's meter reads messages of known size");
}

int network_collect(const char *workload_name)
{
    int metered, timed;
    double bytes = bytes_into_rank_0(tbk_collect, &metered);
    double seconds = seconds_of(tbk_collect, &timed);
    if (rank == 0)
        printf("# cost %s %d %.9f %.0f\n", workload_name, ranks, seconds, bytes);
    return metered != 0 ? metered : timed;
}
