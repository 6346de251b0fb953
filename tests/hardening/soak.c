/* Pairs on threads that come and go, with a collect after each round, at flat memory. TEST_PAIRS
 * says how many. */
#include <pthread.h>
#include <stdlib.h>
#include <timebook/series.h>

#include "resident.h"
#include "tap_mpi.h"

enum { THREADS = 2, PAIRS = 30000, ACCOUNTS = 50, WARM_UP_ROUNDS = 30 };

static tbk_account accounts[ACCOUNTS];

static void *record(void *unused)
{
    for (int i = 0; i < PAIRS / 3; i++) {
        tbk_start();
        tbk_start_as(accounts[i % ACCOUNTS]);
        tbk_start();
        tbk_stop_items(TBK_ASSEMBLE, (uint64_t)i);
        tbk_stop(accounts[i % ACCOUNTS]);
        tbk_stop(TBK_INTEGRATION);
    }
    return unused;
}

static bool take_round(void)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, record, NULL);
    record(NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    return tbk_collect(MPI_COMM_WORLD) == 0;
}

int main(void)
{
    tap_mpi_begin();
    const char *wish = getenv("TEST_PAIRS");
    double pairs_in_round = (THREADS + 1.0) * PAIRS * ranks;
    int rounds = WARM_UP_ROUNDS + 1 + (int)((wish ? strtod(wish, NULL) : 2e7) / pairs_in_round);
    for (int i = 0; i < ACCOUNTS; i++)
        accounts[i] = tbk_account_named((char[]){(char)('A' + i), 0});
    tbk_start_timing();
    bool collected = true;
    double before = 0;
    for (int round = 0; round < rounds; round++) {
        before = round == WARM_UP_ROUNDS ? peak_megabytes() : before;
        collected &= take_round();
    }
    grew_less_than(8, before, "memory is flat");
    ok(collected, "every collect succeeds");
    load_books();
    root_is(figure(row_named("threads", "INTEGRATION"), "calls", "sum"),
            rounds * pairs_in_round / 3, "no call is lost");
    root_is(field(keyed_row("series", "ASSEMBLE", "unit", "items"), "samples"),
            rounds * pairs_in_round / 3, "nor a sample");
    tap_mpi_end();
    return tap_done();
}
