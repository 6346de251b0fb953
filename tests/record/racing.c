/* On the real clock: the timing thread records while another reports, resets and halts. */
#include <pthread.h>

#include "books.h"

enum { ROUNDS = 300 };

static _Atomic bool begun, finish;

static void *record(void *unused)
{
    tbk_start_timing();
    begun = true;
    while (!finish) {
        tbk_start();
        for (int i = 0; i < 600; i++) {
            tbk_start();
            tbk_start();
            tbk_lap(TBK_EXAMINE1 + i % 4);
            tbk_stop(TBK_OUTPUT);
            tbk_stop(TBK_ASSEMBLE);
        }
        tbk_stop(TBK_INTEGRATION);
    }
    return unused;
}

int main(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, record, NULL);
    while (!begun)
        sched_yield();
    int balanced = 0;
    for (int round = 0; round < ROUNDS; round++) {
        if (round % 7 == 0)
            tbk_reset();
        if (round % 5 == 0) {
            tbk_stop_timing();
            tbk_start_timing();
        }
        balanced += load_books() && books_balance() && misuse(NULL, NULL) == 0 &&
                    figure(row_named("accounts", "WHOLE"), "self", "sum") < 1e4;
    }
    is(balanced, ROUNDS, "every report balances");
    finish = true;
    pthread_join(thread, NULL);
    ok(load_books() && books_balance() && path_row("INTEGRATION"),
       "the timing thread's books outlive it");
    return tap_done();
}
