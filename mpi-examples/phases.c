/* Phases and the memory meter: the first step is slow, and one account keeps growing. */
#include <stdlib.h>
#include <string.h>
#include <timebook/meters.h>
#include <timebook/mpi.h>
#include <timebook/phases.h>

enum { STEPS = 20, CHUNK = 1 << 18 };

static char *history[STEPS];

static void take_step(int step, int next, int previous)
{
    /* The message overlaps the work, so it is no frame: its time is added afterwards. */
    int received;
    MPI_Request requests[2];
    double sent_at = tbk_now();
    MPI_Irecv(&received, 1, MPI_INT, previous, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(&step, 1, MPI_INT, next, 0, MPI_COMM_WORLD, &requests[1]);

    tbk_start();
    size_t size = (size_t)CHUNK * (size_t)(step == 0 ? 64 : 1 + step % 4);
    history[step] = malloc(size);
    if (history[step])
        memset(history[step], 1, size);
    tbk_lap(tbk_account_named("keep history"));

    MPI_Waitall(2, requests, (MPI_Status[2]){0});
    tbk_stop(tbk_account_named("finish exchange"));
    tbk_add_call(tbk_account_named("message in flight"), tbk_now() - sent_at, 0);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    tbk_enable_meters("memory");
    tbk_set_order(tbk_account_named("keep history"), 1);
    tbk_start_timing();
    for (int step = 0; step < STEPS; step++) {
        tbk_set_phase(step == 0 ? TBK_PHASE_INIT : TBK_PHASE_EVENT);
        take_step(step, (rank + 1) % ranks, (rank + ranks - 1) % ranks);
    }
    tbk_collect(MPI_COMM_WORLD);
    tbk_print(stdout);

    for (int step = 0; step < STEPS; step++)
        free(history[step]);
    MPI_Finalize();
    return 0;
}
