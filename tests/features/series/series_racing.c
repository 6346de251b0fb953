/* Samples on the processor's counter, which takes another path than a test's clock. */
#include <pthread.h>
#include <timebook/series.h>

#include "books.h"

enum { THREADS = 3, SAMPLES = 100000 };

static void *sample(void *unused)
{
    for (uint64_t i = 1; i <= SAMPLES; i++) {
        tbk_start();
        tbk_stop_items(TBK_ASSEMBLE, i);
    }
    return unused;
}

int main(void)
{
    tbk_start_timing();
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, sample, NULL);
    double items, earlier = 0;
    bool rises = true;
    for (int i = 0; i < 50; i++, earlier = items) {
        tbk_series_statistic(TBK_ASSEMBLE, TBK_ALL_BINS, TBK_SERIES_ITEMS, &items);
        rises &= items >= earlier;
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    load_books();
    json_t *row = keyed_row("series", "ASSEMBLE", "unit", "items");
    ok(rises && field(row, "items") == THREADS * (SAMPLES / 2.0) * (SAMPLES + 1),
       "no sample is lost or counted twice beside a reader");
    near(field(row, "seconds"), figure(row_named("threads", "ASSEMBLE"), "inclusive", "sum"), 1e-9,
         "the series' time is the account's");
    return tap_done();
}
