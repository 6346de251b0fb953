/* The public collective calls. */
#include <errno.h>
#include <timebook/books.h>
#include <timebook/mpi.h>

#include "collect/guard.h"
#include "collect/reduce.h"
#include "collect/run_report.h"
#include "core/base/files.h"
#include "core/books/accounts.h"
#include "core/books/misuse.h"
#include "core/snapshot/latest.h"
#include "core/snapshot/snapshot.h"
#include "explain/explainer.h"
#include "record/checkpoints/private.h"
#include "results/results.h"

/* Books are copied between this and opening the channel, so that they hold no wait for others. */
static int prepare_channel(struct channel *channel, MPI_Comm comm)
{
    tbk_job_place(); /* for a local report after MPI_Finalize */
    int status = tbk_channel_prepare(channel, comm);
    return status == TBK_ERR_ARGUMENT ? tbk_misuse(MISUSE_BAD_ARGUMENT, TBK_NONE) : status;
}

static struct profile *own_profile(const struct channel *channel)
{
    return tbk_snapshot_to_merge((struct place){channel->rank, channel->size, false});
}

static void learn_accounts(const struct profile *profile)
{
    for (uint32_t i = 0; i < profile->sheet_count; i++) {
        const struct sheet *sheet = profile->sheets[i];
        bool lists_accounts = tbk_private_explainer()->lists_accounts(sheet->schema.name);
        for (uint32_t row = 0; lists_accounts && row < sheet->count; row++)
            tbk_accounts_learn(profile_key(profile, sheet, row, 0));
    }
}

/* The profile is NULL on error, and on ranks other than 0. */
static int collect(MPI_Comm comm, struct profile **profile, bool *widened)
{
    struct channel channel;
    int status = prepare_channel(&channel, comm);
    *profile = status == 0 ? own_profile(&channel) : NULL;
    if (status == 0)
        status = tbk_channel_open(&channel);
    if (status == 0)
        return tbk_reduce_profile(&channel, profile, widened);
    tbk_profile_destroy(*profile);
    *profile = NULL;
    return status;
}

int tbk_collect(MPI_Comm comm)
{
    GUARDED;
    struct profile *profile;
    bool widened = false;
    int status = collect(comm, &profile, &widened);
    if (profile && widened)
        learn_accounts(profile);
    tbk_latest_keep(status, profile);
    return status;
}

void tbk_private_collect_run(uintptr_t word)
{
    MPI_Comm comm = (MPI_Comm)word; // NOLINT(performance-no-int-to-ptr)
    tbk_book *programs_book;
    tbk_use_book(NULL, &programs_book);
    struct guard guard = guard_enter();
    struct profile *profile;
    if (collect(comm, &profile, &(bool){false}) == 0)
        tbk_record_collected(profile);
    guard_leave(&guard);
    tbk_use_book(programs_book, NULL);
}

struct one_figure {
    double ranks;
    struct spread spread;
};

static void merge_one_figure(void *from, void *into, int *count, MPI_Datatype *type)
{
    (void)type;
    static const struct schema schema = {.column_count = 1, .columns = {{.kind = COLUMN_SPREAD}}};
    if (*count > 0)
        tbk_values_merge(&schema, into, from);
}

static int collect_account(struct channel *channel, tbk_account account, tbk_figure figure,
                           tbk_spread *out)
{
    struct one_figure own = {0};
    uint64_t digest = 0;
    int status = tbk_results_check_query(account, figure, out);
    if (status == 0) {
        const char *name = tbk_account_name(account);
        digest = tbk_hash(name, strlen(name)) + 2 * (uint64_t)figure;
        struct profile *profile = own_profile(channel);
        if (profile)
            tbk_results_query(profile, account, figure, &own.spread, &own.ranks);
        status = profile ? 0 : TBK_ERR_MEMORY;
        tbk_profile_destroy(profile);
    }
    int opened = tbk_channel_open(channel);
    if (opened != 0)
        return opened;
    /* Reduced and then sent back, so that all ranks get the same bits and decide alike. */
    struct buffer bytes = {0}, result = {0};
    buffer_add(&bytes, &own, sizeof own);
    bool same;
    status = tbk_channel_reduce(channel, status, digest, &same, &bytes, &result, merge_one_figure);
    if (status == 0 && same && result.size == sizeof own)
        memcpy(&own, result.data, sizeof own);
    tbk_buffer_release(&result);
    tbk_buffer_release(&bytes);
    if (status != 0)
        return status;
    if (!same)
        return tbk_misuse(MISUSE_BAD_ARGUMENT, account);
    bool sent = MPI(Bcast)(&own, sizeof own, MPI_BYTE, 0, channel->comm) == MPI_SUCCESS;
    status = tbk_channel_agree(channel, sent ? 0 : TBK_ERR_MPI);
    if (status == 0 && out)
        *out = tbk_results_spread(&own.spread, own.ranks);
    return status;
}

int tbk_collect_account(MPI_Comm comm, tbk_account account, tbk_figure figure, tbk_spread *out)
{
    GUARDED;
    if (out)
        *out = (tbk_spread){0};
    struct channel channel;
    int status = prepare_channel(&channel, comm);
    if (status == 0)
        status = collect_account(&channel, account, figure, out);
    return status;
}

/* One report at a time, so that rank 0's memory does not grow with the ranks. */
static int print_in_turn(const struct channel *channel, FILE *out, struct buffer *text, int *cause)
{
    int status = 0;
    for (int rank = 0; rank < channel->size; rank++) {
        if (rank > 0)
            status = tbk_channel_receive(channel, rank, status, text);
        if (status == 0 && !tbk_write_stream(out, text)) {
            *cause = errno;
            status = TBK_ERR_IO;
        }
    }
    return status;
}

static int print_ranks(struct channel *channel, FILE *out, int *cause)
{
    struct buffer text = {0};
    buffer_text(&text, channel->rank > 0 ? "\n" : "");
    int status = channel->rank == 0 && !out
                     ? tbk_misuse(MISUSE_BAD_ARGUMENT, TBK_NONE)
                     : tbk_results_local_text(&text, channel->rank, channel->size);
    int opened = tbk_channel_open(channel);
    status = opened != 0 ? opened : tbk_channel_agree(channel, status);
    if (status == 0) {
        status = channel->rank == 0 ? print_in_turn(channel, out, &text, cause)
                                    : tbk_channel_send(channel, 0, 0, &text);
        status = tbk_channel_agree(channel, status);
    }
    tbk_buffer_release(&text);
    return status;
}

int tbk_print_ranks(MPI_Comm comm, FILE *out)
{
    struct guard guard = guard_enter();
    struct channel channel;
    int cause = EIO, status = prepare_channel(&channel, comm);
    if (status == 0)
        status = print_ranks(&channel, out, &cause);
    else if (status == TBK_ERR_MPI && out)
        tbk_results_print_uncollected(out);
    guard_leave(&guard);
    if (status == TBK_ERR_IO)
        errno = cause;
    return status;
}
