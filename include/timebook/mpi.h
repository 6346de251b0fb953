/* timebook's collective calls. Every rank of the communicator makes them, in the same order, and
 * all agree on TBK_DISABLE. Any intracommunicator will do, at any point between MPI_Init and
 * MPI_Finalize, and so will one of a session; otherwise they return TBK_ERR_MPI. A failure on one
 * rank becomes the same error on all, except that a rank which passes MPI_COMM_NULL cannot reach
 * the others. They use a private duplicate of the communicator, made at first use and freed with
 * it, so they never meet the program's messages, its error handler or its attributes' callbacks. */
#ifndef TIMEBOOK_MPI_H
#define TIMEBOOK_MPI_H

#include <mpi.h>
#include <timebook.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Reduces every rank's books to one profile on rank 0, for tbk_print, tbk_save and tbk_collected.
 * Ranks may hold different accounts, or none; rank 0 then knows all that were used, by name. Open
 * frames count with their time so far, unnamed ones under "(open)". Recording goes on. */
TBK_API int tbk_collect(MPI_Comm comm);

/* One figure of one account over the ranks' timing threads, given to every rank. It leaves the
 * collected profile alone. Ranks must pass the same figure and accounts of the same name, or all
 * get TBK_ERR_ARGUMENT. */
TBK_API int tbk_collect_account(MPI_Comm comm, tbk_account account, tbk_figure figure,
                                tbk_spread *out);

/* Rank 0 writes each rank's local report, in rank order. Only rank 0 uses `out`. */
TBK_API int tbk_print_ranks(MPI_Comm comm, FILE *out);

#ifdef TBK_DISABLE
TBK_API int tbk_collect(MPI_Comm comm TBK_UNUSED_)
{
    return 0;
}

TBK_API int tbk_collect_account(MPI_Comm comm TBK_UNUSED_, tbk_account account, tbk_figure figure,
                                tbk_spread *out)
{
    return tbk_collected(account, figure, out);
}

TBK_API int tbk_print_ranks(MPI_Comm comm TBK_UNUSED_, FILE *out TBK_UNUSED_)
{
    return 0;
}
#endif

#ifdef __cplusplus
}
#endif

#endif
