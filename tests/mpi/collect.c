#include <math.h>
#include <string.h>

#include "tap_mpi.h"

enum { A = TBK_ASSEMBLE, B = TBK_OUTPUT, C = TBK_EXAMINE1 };

static int print_ranks(FILE *out)
{
    return tbk_print_ranks(MPI_COMM_WORLD, rank == 0 ? out : NULL);
}

static void spreads(void)
{
    spend(A, 1000000000 + 10 * rank);
    spend(C, 5);
    if (rank == ranks - 1)
        spend(B, 14);
    if (rank > 0)
        tbk_stop(C);
    is(tbk_collect(MPI_COMM_WORLD), 0, "a collect succeeds");
    tbk_spread spread;
    is(tbk_collected(A, TBK_SELF, &spread), rank == 0 ? 0 : TBK_ERR_NOT_ROOT,
       "only rank 0 can query it");
    root_ok(spread.min == 1e9 && spread.max == 1e9 + 10 * (ranks - 1) &&
                spread.avg == 1e9 + 5 * (ranks - 1) && spread.min_rank == 0 &&
                spread.max_rank == ranks - 1 && spread.ranks == ranks,
            "min, avg and max, with their ranks");
    near(spread.stddev, rank == 0 ? 10 * sqrt((ranks * ranks - 1) / 12.0) : 0, 1e-7,
         "a small deviation of large values");
    tbk_collected(C, TBK_SELF, &spread);
    root_ok(spread.min_rank == 0 && spread.max_rank == 0 && spread.stddev == 0,
            "ties go to the lowest rank");
    tbk_collected(B, TBK_SELF, &spread);
    root_ok(spread.ranks == 1 && spread.min == 14 && spread.avg == 14 &&
                spread.min_rank == ranks - 1,
            "a spread covers the ranks that used the account");

    ok((load_books() != NULL) == (rank == 0), "only rank 0 saves");
    root_ok(json_integer_value(sheet("ranks")) == ranks && books_balance(), "the file balances");
    root_ok(ranks == 1 || (misuse("stop without start", "EXAMINE1") == ranks - 1 &&
                           field(json_array_get(sheet("misuse"), 0), "first_rank") == 1),
            "misuse is counted over ranks, with the first");
    const char *text = printed(tbk_print);
    ok((text[0] == '\0') == (rank != 0), "only rank 0 prints");
    char title[64], used[64];
    snprintf(title, sizeof title, ", %d rank%s on 1 host, ", ranks, ranks == 1 ? "" : "s");
    snprintf(used, sizeof used, "1/%d ", ranks);
    const char *imbalance = ranks == 2 ? " 7.00 s" : ranks == 3 ? " 9.33 s" : " 12.00 s";
    root_ok(strstr(text, title) && (ranks == 1 || (strstr(text, used) && strstr(text, imbalance))),
            "the report shows a serial section");
}

static void one_account(void)
{
    tbk_spread spread;
    ok(tbk_collect_account(MPI_COMM_WORLD, A, TBK_SELF, &spread) == 0 &&
           spread.max == 1e9 + 10 * (ranks - 1) && spread.ranks == ranks,
       "one figure goes to every rank");
    ok(tbk_collect_account(MPI_COMM_WORLD, B, TBK_CALLS, &spread) == 0 && spread.sum == 1 &&
           spread.max_rank == ranks - 1,
       "also that of a single rank");
    is(tbk_collect_account(MPI_COMM_WORLD, rank == 1 ? B : A, TBK_SELF, &spread),
       ranks > 1 ? TBK_ERR_ARGUMENT : 0, "ranks that ask for different accounts all get an error");
    is(tbk_collect_account(MPI_COMM_WORLD, A, TBK_SELF, rank == ranks - 1 ? NULL : &spread),
       TBK_ERR_ARGUMENT, "so they do for one rank's NULL");
    is(tbk_collect_account(MPI_COMM_WORLD, rank == 0 ? 777 : A, TBK_SELF, &spread), TBK_ERR_ACCOUNT,
       "or invalid account");
}

static void local_reports(void)
{
    char title[64];
    snprintf(title, sizeof title, "rank %d of %d on ", rank, ranks);
    ok(strstr(printed(tbk_print_local), title), "a local report names its rank");
    const char *text = printed(print_ranks);
    for (int each = 0; each < ranks && text && rank == 0; each++) {
        snprintf(title, sizeof title, "rank %d of %d on ", each, ranks);
        text = strstr(text, title);
    }
    ok(text && (text[0] == '\0') == (rank != 0), "rank 0 prints them all in order");
    is(tbk_print_ranks(MPI_COMM_WORLD, NULL), TBK_ERR_ARGUMENT, "a NULL stream is an error on all");
    FILE *read_only = fopen("/dev/null", "r");
    is(tbk_print_ranks(MPI_COMM_WORLD, read_only), TBK_ERR_IO, "and so is a failed write");
    fclose(read_only);
}

static void mid_run(void)
{
    tbk_reset();
    tbk_spread spread;
    ok(tbk_collected(A, TBK_SELF, &spread) == 0 && spread.ranks == 0,
       "a reset drops the collected profile");
    tbk_start_as(A);
    tbk_start();
    for (int step = 1; step <= 3; step++) {
        spend(C, 1);
        pass_time(2);
        tbk_collect(MPI_COMM_WORLD);
    }
    pass_time(100);
    load_books();
    root_ok(figure(path_row("ASSEMBLE/(open)"), "self", "avg") == 6 &&
                field(path_row("ASSEMBLE"), "open") == ranks && books_balance(),
            "open frames count so far, and are marked");
    tbk_stop(B);
    tbk_stop(A);
    tbk_collect(MPI_COMM_WORLD);
    load_books();
    root_ok(figure(path_row("ASSEMBLE/OUTPUT/EXAMINE1"), "calls", "avg") == 3 &&
                !row_named("accounts", "(open)"),
            "and recording goes on undisturbed");
}

static void communicators(void)
{
    MPI_Comm half;
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &half);
    int place, size, token = 0;
    MPI_Comm_rank(half, &place);
    MPI_Comm_size(half, &size);
    MPI_Request waiting;
    MPI_Irecv(&token, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, half, &waiting);
    tbk_reset();
    spend(rank > 1 ? A : B, 1 + place);
    tbk_spread spread;
    ok(tbk_collect(half) == 0 &&
           (place != 0 || (tbk_collected(TBK_WHOLE, TBK_SELF, &spread) == 0 &&
                           spread.ranks == size && spread.max_rank == size - 1)),
       "any communicator will do, with its own ranks");
    MPI_Send(&(int){42}, 1, MPI_INT, place, 0, half);
    MPI_Wait(&waiting, MPI_STATUS_IGNORE);
    is(token, 42, "the program's messages are left alone");
    MPI_Errhandler handler;
    MPI_Comm_get_errhandler(half, &handler);
    ok(handler == MPI_ERRORS_ARE_FATAL, "and so is its error handler");
    MPI_Errhandler_free(&handler);

    int status = TBK_ERR_ARGUMENT;
    if (ranks > 1) {
        MPI_Comm across;
        int other_leader = (ranks - 1) % 2 == rank % 2 ? ranks - 2 : ranks - 1;
        MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, other_leader, 0, &across);
        status = tbk_collect(across);
        MPI_Comm_free(&across);
    }
    MPI_Comm_free(&half);
    ok(status == TBK_ERR_ARGUMENT && tbk_collect(MPI_COMM_NULL) == TBK_ERR_ARGUMENT,
       "an intercommunicator or none is an error");
    is(tbk_print(stdout), TBK_ERR_ARGUMENT, "which printing then gives");
}

static bool prints_under_warning(void)
{
    char text[4096] = "";
    FILE *out = fmemopen(text, sizeof text - 1, "w");
    int status = tbk_print(out);
    fclose(out);
    const char *report = strchr(text, '\n');
    return status == TBK_ERR_MPI &&
           (rank == 0 ? report && strstr(text, "MPI was not running") && strstr(report, "WHOLE")
                      : text[0] == '\0');
}

int main(void)
{
    use_test_clock();
    int early = tbk_collect(MPI_COMM_WORLD);
    tbk_start_timing();
    tap_mpi_begin();
    is(early, TBK_ERR_MPI, "before MPI_Init a collect is an error");
    ok(strstr(printed(tbk_print), "WHOLE"), "which the start of timing puts behind");
    spreads();
    one_account();
    local_reports();
    mid_run();
    communicators();
    tap_mpi_end();
    char title[64];
    snprintf(title, sizeof title, "rank %d of %d on ", rank, ranks);
    ok(tbk_collect(MPI_COMM_WORLD) == TBK_ERR_MPI && strstr(printed(tbk_print_local), title),
       "after MPI_Finalize too, and the local report works");
    ok(prints_under_warning(), "tbk_print then gives rank 0's own books, and the error");
    return tap_done();
}
