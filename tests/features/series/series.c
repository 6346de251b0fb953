#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <string.h>
#include <timebook/books.h>
#include <timebook/coroutines.h>
#include <timebook/series.h>

#include "books.h"

#define KERNEL TBK_INTEGRATION

static double statistic(int bin, tbk_series_figure which)
{
    double value;
    return tbk_series_statistic(KERNEL, bin, which, &value) == 0 ? value : NAN;
}

static double total(tbk_series_figure which)
{
    return statistic(TBK_ALL_BINS, which);
}

static void kernel(uint64_t items, int64_t seconds)
{
    tbk_start();
    pass_time(seconds);
    tbk_stop_items(KERNEL, items);
}

static void test_figures(void)
{
    kernel(100, 2);
    kernel(127, 1);
    tbk_add_sample(KERNEL, 128, 4, 0.5);
    is(total(TBK_SERIES_SAMPLES), 3, "frames and added samples are counted");
    is(total(TBK_SERIES_ITEMS), 355, "with their items");
    is(total(TBK_SERIES_SECONDS), 7, "and time");
    is(total(TBK_SERIES_AVG_SPEED), 355.0 / 7, "the average speed is items over time");
    is(total(TBK_SERIES_MAX_SPEED), 127, "the best is one sample's");
    is(total(TBK_SERIES_DEVICE_SPEED), 256, "the device's is of the samples that have its time");
    ok(statistic(6, TBK_SERIES_SAMPLES) == 2 && statistic(7, TBK_SERIES_SECONDS) == 4 &&
           statistic(8, TBK_SERIES_ITEMS) == 0,
       "bins go by the logarithm of the items");
    ok(tbk_read(KERNEL, TBK_SELF) == 3 && tbk_read(KERNEL, TBK_CALLS) == 2,
       "the account has the frames alone");

    kernel(0, 50);
    kernel(1, 0);
    tbk_add_sample(KERNEL, 1000000, 1e-320, 0);
    ok(total(TBK_SERIES_SAMPLES) == 6 && total(TBK_SERIES_SECONDS) == 57 &&
           total(TBK_SERIES_ITEMS) == 1000356 && statistic(0, TBK_SERIES_SAMPLES) == 2,
       "samples without time or items are counted");
    ok(total(TBK_SERIES_AVG_SPEED) == 355.0 / 7 && total(TBK_SERIES_MAX_SPEED) == 127,
       "and spoil no speed");

    load_books();
    json_t *row = keyed_row("series", "INTEGRATION", "unit", "cells");
    ok(field(row, "samples") == 6 && field(row, "device_seconds") == 0.5 &&
           figure(row, "rank_speed", "max") == 355.0 / 7,
       "the file has the series, in its unit");
    is(field(json_array_get(sheet("bins"), 1), "bin"), 6, "and bins by number");

    tbk_reset();
    ok(total(TBK_SERIES_SAMPLES) == 0 && load_books() && !sheet("series"), "a reset clears it");
    kernel(UINT64_MAX, 1);
    kernel(UINT64_MAX, 1);
    is(statistic(63, TBK_SERIES_ITEMS), 0x1p65, "items do not wrap");
    ok(strstr(printed(tbk_print), " cells ") && strstr(printed(tbk_print), " 18.4 E/s"),
       "the unit outlasts it, and speeds have prefixes");
}

static void test_frames(void)
{
    tbk_reset();
    tbk_start_as(KERNEL);
    spend(TBK_OUTPUT, 2);
    tbk_start_as(TBK_ASSEMBLE);
    pass_time(3);
    is(tbk_stop_items(KERNEL, 10), TBK_ERR_MISSED_STOP, "tbk_stop_items has the errors of a stop");
    is(total(TBK_SERIES_SECONDS), 5, "a sample is the frame's whole time");
    tbk_start_as(TBK_ASSEMBLE);
    ok(tbk_stop_items(KERNEL, 10) == TBK_ERR_WRONG_NAME &&
           tbk_stop_items(KERNEL, 20) == TBK_ERR_NO_START && tbk_start() == 0 &&
           tbk_stop_items(TBK_NONE, 10) == 0 && tbk_stop_items(-7, 10) == TBK_ERR_ACCOUNT,
       "mistakes and discarding");
    tbk_stop_timing();
    kernel(10, 1);
    tbk_add_sample(KERNEL, 10, 1, 0);
    tbk_start_timing();
    is(total(TBK_SERIES_SAMPLES), 1, "make no sample, nor does a halt");
    double out;
    ok(tbk_add_sample(KERNEL, 1, -1, 0) == TBK_ERR_ARGUMENT &&
           tbk_add_sample(KERNEL, 1, 1, NAN) == TBK_ERR_ARGUMENT &&
           tbk_add_sample(TBK_WHOLE, 1, 1, 0) == TBK_ERR_ACCOUNT &&
           tbk_set_unit(KERNEL, "") == TBK_ERR_ARGUMENT &&
           tbk_set_history(KERNEL, SIZE_MAX) == TBK_ERR_ARGUMENT &&
           tbk_series_statistic(KERNEL, 64, TBK_SERIES_ITEMS, &out) == TBK_ERR_ARGUMENT &&
           tbk_series_statistic(KERNEL, 1, TBK_SERIES_JOB_SPEED, &out) == TBK_ERR_ARGUMENT,
       "bad arguments are refused");
}

static void test_values(void)
{
    tbk_reset();
    ok(tbk_declare_value(KERNEL, "flops", "flop", TBK_SUMMED) == 0 &&
           tbk_declare_value(KERNEL, "residual", NULL, TBK_AVERAGED) == 0 &&
           tbk_declare_value(KERNEL, "flops", "flop", TBK_SUMMED) == 0 &&
           tbk_declare_value(KERNEL, "flops", "flop", TBK_AVERAGED) == TBK_ERR_CLASH,
       "values are declared once");
    for (int i = 1; i <= 4; i++) {
        kernel(1, 1);
        tbk_add_value(KERNEL, "flops", 1e9);
        tbk_add_value(KERNEL, "residual", -i);
    }
    double flops, residual;
    tbk_value_statistic(KERNEL, "flops", &flops);
    tbk_value_statistic(KERNEL, "residual", &residual);
    ok(flops == 4e9 && residual == -2.5, "and summed, or averaged per sample");
    ok(tbk_add_value(KERNEL, "other", 1) == TBK_ERR_ARGUMENT &&
           tbk_add_value(KERNEL, "flops", INFINITY) == TBK_ERR_ARGUMENT,
       "unknown names and infinities are refused");
    int declared = 0;
    while (tbk_declare_value(TBK_OUTPUT, (char[]){(char)('A' + declared), 0}, "", TBK_SUMMED) == 0)
        declared++;
    is(declared, TBK_MAX_VALUES, "there is room for 32");
}

static void test_history(void)
{
    tbk_reset();
    feclearexcept(FE_ALL_EXCEPT);
    for (uint64_t i = 1; i <= 100000; i++)
        kernel(i <= 50000 ? 1000 : i == 100000 ? 7 : 500, i == 1 ? 1000 : 3);
    ok(!fetestexcept(FE_ALL_EXCEPT), "recording raises no floating-point flag");
    static uint64_t items[20000];
    static double seconds[20000];
    size_t count = 20000;
    tbk_read_history(KERNEL, &count, items, seconds, NULL);
    ok(count == 10000 && items[0] == 500 && items[9999] == 7 && seconds[9999] == 3,
       "the history has the latest 10,000 samples, oldest first");
    tbk_set_history(KERNEL, 3);
    tbk_add_sample(KERNEL, 8, 0.25, 0.125);
    tbk_set_history(KERNEL, 4);
    kernel(9, 1);
    double device[4];
    tbk_read_history(KERNEL, &count, items, seconds, device);
    ok(count == 4 && items[0] == 500 && items[1] == 7 && seconds[2] == 0.25 && device[2] == 0.125 &&
           items[3] == 9,
       "its length can change");

    load_books();
    json_t *course = sheet("course"), *row;
    double samples = 0;
    bool adjoin = true;
    size_t index;
    json_array_foreach (course, index, row) {
        adjoin &= field(row, "first") == samples && field(row, "samples") <= field(row, "width");
        samples += field(row, "samples");
    }
    ok(adjoin && samples == 100002 && json_array_size(course) < 120,
       "the course covers the whole run in few rows");
    is(field(json_array_get(course, 0), "avg_speed"), 1, "the warm-up shows");
    ok(strstr(printed(tbk_print), "-50.0%"), "and the drift");
}

static pthread_barrier_t all_began;

static void *add_side_by_side(void *unused)
{
    tbk_add_sample(KERNEL, 100, 1, 0);
    pthread_barrier_wait(&all_began);
    for (int i = 0; i < 1000; i++)
        kernel(1, 0);
    return unused;
}

static void *take_few(void *unused)
{
    for (int i = 0; i < 8; i++)
        kernel(1, 1);
    return unused;
}

static void *finish_coroutine(void *task)
{
    tbk_switch_to(task);
    pass_time(3);
    tbk_stop_items(KERNEL, 70);
    tbk_switch_to(NULL);
    return NULL;
}

static void test_threads(void)
{
    tbk_reset();
    pthread_t threads[4];
    pthread_barrier_init(&all_began, NULL, 4);
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 4; i++)
            pthread_create(&threads[i], NULL, add_side_by_side, NULL);
        total(TBK_SERIES_SAMPLES); /* a reader meanwhile */
        for (int i = 0; i < 4; i++)
            pthread_join(threads[i], NULL);
    }
    is(total(TBK_SERIES_SAMPLES), 8008, "all threads' samples count");
    ok(total(TBK_SERIES_AVG_SPEED) == 100 && total(TBK_SERIES_JOB_SPEED) == 400,
       "the job's speed is that of threads side by side");

    tbk_reset();
    for (int i = 0; i < 130; i++)
        kernel(1, 1);
    pthread_create(&threads[0], NULL, take_few, NULL);
    pthread_join(threads[0], NULL);
    is(total(TBK_SERIES_JOB_SPEED), 138.0 / 130, "by the time of the busiest");

    tbk_reset();
    tbk_coroutine *task = tbk_coroutine_create();
    tbk_switch_to(task);
    tbk_start_as(KERNEL);
    pass_time(4);
    tbk_switch_to(NULL);
    pass_time(100);
    pthread_create(&threads[0], NULL, finish_coroutine, task);
    pthread_join(threads[0], NULL);
    tbk_coroutine_destroy(task);
    is(total(TBK_SERIES_AVG_SPEED), 10, "a coroutine's sample has its time on both threads");

    tbk_book *book = tbk_book_create("other");
    tbk_use_book(book, NULL);
    tbk_start_timing();
    kernel(5, 1);
    double items = total(TBK_SERIES_ITEMS);
    tbk_book_destroy(book);
    ok(items == 5 && total(TBK_SERIES_ITEMS) == 70, "each book has its own series");
}

int main(void)
{
    use_test_clock();
    tbk_set_unit(KERNEL, "cells");
    tbk_start_timing();
    test_figures();
    test_frames();
    test_values();
    test_history();
    test_threads();
    return tap_done();
}
