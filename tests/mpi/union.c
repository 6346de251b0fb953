/* Ranks that hold different rows. */
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "tap_mpi.h"

static tbk_account numbered(const char *stem, int number)
{
    char name[64];
    snprintf(name, sizeof name, "%s %d", stem, number);
    return tbk_account_named(name);
}

static void absent_ranks(void)
{
    ok(tbk_collect(MPI_COMM_WORLD) == 0 &&
           (rank != 0 || strstr(printed(tbk_print), "Nothing was recorded")),
       "ranks can collect before any has started");
    if (rank == 1)
        setenv("TIMEBOOK_OFF", "1", 1);
    if (rank > 0)
        tbk_start_timing();
    spend(tbk_account_named("work"), rank);
    is(tbk_collect(MPI_COMM_WORLD), 0, "a rank that never started, or is off, takes part");
    tbk_spread spread;
    tbk_collected(tbk_account_named("work"), TBK_SELF, &spread);
    root_ok(spread.ranks == (ranks > 2 ? ranks - 2 : 0) && (ranks < 3 || spread.min_rank == 2),
            "and adds nothing");
    if (rank == 1) {
        tbk_stop_timing();
        unsetenv("TIMEBOOK_OFF");
    }
    if (rank <= 1)
        tbk_start_timing();
}

static void *work_in_thread(void *unused)
{
    spend(tbk_account_named("threaded"), rank);
    return unused;
}

static bool is_listed(const char *name)
{
    tbk_account account = TBK_NONE;
    do
        account = tbk_account_after(account);
    while (account != TBK_NONE && strcmp(tbk_account_name(account), name) != 0);
    return account != TBK_NONE;
}

static void different_rows(void)
{
    tbk_reset();
    for (int i = 0; i < 5; i++)
        spend(numbered("shared", (i + rank) % 5), (i + rank) % 5 + 1);
    tbk_start();
    spend(numbered("only on", rank), 100 + rank);
    spend(numbered("shared", 0), 7);
    tbk_stop(numbered("parity", rank % 2));
    spend(tbk_account_named(rank == ranks - 1 ? "raw \xff" : "raw \xfe"), 1);
    for (int i = 0; i < rank; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, work_in_thread, NULL);
        pthread_join(thread, NULL);
    }
    is(tbk_collect(MPI_COMM_WORLD), 0, "ranks with other accounts, orders and trees collect");
    load_books();
    json_t *shared = row_named("accounts", "shared 3");
    root_ok(field(shared, "ranks") == ranks && figure(shared, "self", "min") == 4 &&
                figure(shared, "self", "max") == 4,
            "accounts are matched by name");
    char path[64];
    snprintf(path, sizeof path, "parity %d/only on %d", (ranks - 1) % 2, ranks - 1);
    root_ok(figure(path_row(path), "self", "sum") == 99 + ranks &&
                field(path_row("parity 0/shared 0"), "ranks") == ceil(ranks / 2.0) &&
                books_balance(),
            "paths are matched by their chains of names");
    json_t *threaded = row_named("threads", "threaded");
    root_ok(ranks == 1 || (field(threaded, "threads") == ranks * (ranks - 1) / 2.0 &&
                           figure(threaded, "self", "max_rank") == ranks - 1),
            "threads are spread over all ranks");
    root_ok(is_listed(strchr(path, '/') + 1) && is_listed("raw \xff"),
            "rank 0 knows every rank's accounts");
    root_ok(ranks == 1 || tbk_declare(TBK_FIRST_USER, "only on 1") == 0,
            "and can still declare them");
}

static void past_the_cap(void)
{
    tbk_reset();
    for (int outer = 0; outer < 200; outer++) {
        tbk_start();
        for (int inner = 0; inner < 200; inner++)
            spend(numbered("inner", inner), 1);
        tbk_stop(numbered("outer", 200 * rank + outer));
    }
    tbk_spread spread;
    ok(tbk_collect(MPI_COMM_WORLD) == 0 &&
           (rank != 0 || (tbk_collected(numbered("inner", 199), TBK_CALLS, &spread) == 0 &&
                          spread.sum == 200 * ranks)),
       "accounts are exact however many paths the ranks hold");
    root_ok((strstr(printed(tbk_print), "tree is cut") != NULL) == (40200 * ranks > 262144),
            "the union is cut past 262,144 of them");
}

int main(void)
{
    tap_mpi_begin();
    use_test_clock();
    absent_ranks();
    different_rows();
    past_the_cap();
    tap_mpi_end();
    return tap_done();
}
