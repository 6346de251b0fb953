/* Steps on one rank, without libtimebook-pmpi. */
#include <malloc.h>
#include <math.h>
#include <pthread.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <timebook/steps.h>

#include "books.h"

enum { A = TBK_ASSEMBLE, B = TBK_OUTPUT, C = TBK_EXAMINE1 };

static double work(const char *account, double first)
{
    return figure(step_row("step_work", account, first), "work", "sum");
}

static double last(tbk_account account)
{
    double seconds;
    return tbk_read_step(account, TBK_STEP_SECONDS, &seconds) == 0 ? seconds : NAN;
}

static void first_steps(void)
{
    double seconds = 1;
    spend(A, 5);
    ok(load_books() && !sheet("steps"), "there are no steps until one ends");
    ok(tbk_read_step(A, TBK_STEP_SECONDS, &seconds) == TBK_ERR_STATE && seconds == 0,
       "and none to read");
    for (int i = 0; i < 1000; i++)
        spend(B, 1);
    pass_time(2);
    tbk_step();
    ok(last(A) == 5 && last(B) == 1000 && last(TBK_MISC) == 2 && last(TBK_WHOLE) == 1007 &&
           last(C) == 0,
       "step 0 has all since the start of timing");
    is(tbk_read_step(A, TBK_STEP_WORK, &seconds), TBK_ERR_STATE,
       "work is not known without libtimebook-pmpi");
    spend(A, 7);
    tbk_step();
    spend(A, 100);
    load_books();
    ok(json_array_size(sheet("steps")) == 2 &&
           figure(step_row("steps", NULL, 1), "seconds", "sum") == 7 && work("ASSEMBLE", 1) == 7 &&
           work("OUTPUT", 1) == 0,
       "the file has each step, and not the time after the last");
    ok(!json_object_get(step_row("step_work", "ASSEMBLE", 1), "mpi"),
       "nor any MPI time, which is not known");
}

static void open_frames(void)
{
    tbk_reset();
    tbk_start();
    for (int step = 0; step < 3; step++) {
        pass_time(1);
        tbk_start();
        pass_time(10);
        spend(C, 100);
        tbk_step();
        pass_time(1000);
        tbk_stop(step == 0 ? B : step == 1 ? TBK_NONE : C);
    }
    tbk_step();
    ok(load_books() && work("(open)", 1) == 11, "a frame that is still unnamed shows as open");
    tbk_stop(A);
    load_books();
    ok(work("OUTPUT", 0) == 10 && work("OUTPUT", 1) == 1000 && work("EXAMINE1", 2) == 110 &&
           work("EXAMINE1", 3) == 1000,
       "a frame that is named later is booked to the steps that it ran in");
    ok(work("ASSEMBLE", 0) == 1 && work("ASSEMBLE", 1) == 11 && work("ASSEMBLE", 2) == 1001,
       "a discarded frame's time goes to its parent");
    tbk_start_as(B);
    pass_time(4);
    tbk_step();
    is(last(B), 4, "a named frame can be read while it is open");
    tbk_stop(B);
}

static void deepest_frames(void)
{
    tbk_reset();
    for (int depth = 0; depth < TBK_MAX_DEPTH; depth++) {
        tbk_start();
        pass_time(1);
    }
    tbk_step();
    for (int depth = 0; depth < TBK_MAX_DEPTH; depth++)
        tbk_stop(depth % 3 ? A : B);
    ok(load_books() && work("ASSEMBLE", 0) == 200 && work("OUTPUT", 0) == 100, "at any depth");
}

enum { STEPS = 100003, STALL = 77777 };

static int64_t ticks_in(int step)
{
    return step == STALL ? 5000 : step % 50 == 49 ? 40 : 10;
}

static bool windows_are_exact(void)
{
    size_t index;
    json_t *row;
    int step = 0;
    bool exact = true;
    json_array_foreach (sheet("steps"), index, row) {
        double first = step, ticks = 0;
        for (; step < first + field(row, "width"); step++)
            ticks += (double)ticks_in(step);
        exact &= field(row, "first") == first && work("ASSEMBLE", first) == ticks &&
                 figure(row, "seconds", "sum") == ticks + 2 * field(row, "width");
    }
    return exact && step == STEPS && index <= 128;
}

static void long_run(void)
{
    tbk_reset();
    for (int step = 0; step < STEPS; step++) {
        spend(A, ticks_in(step));
        spend(B, 2);
        tbk_step();
    }
    ok(load_books() && windows_are_exact(), "a long run is in exact windows");
    json_t *longest = json_array_get(sheet("longest_steps"), 0);
    ok(field(longest, "step") == STALL && field(longest, "seconds") == 5002 &&
           keyed_row("longest_steps", "ASSEMBLE", NULL, NULL) == longest,
       "its longest step stays known, with its account");
    const char *report = printed(tbk_print);
    ok(strstr(report, "Steps: 100,003, each ended by tbk_step.") &&
           strstr(report, "median 12.00 s, 99% under 42.00 s, longest 5,002 s (step 77,777)"),
       "the report gives their number and lengths");
}

static bool has_line(const char *text, const char *pattern)
{
    regex_t line;
    if (regcomp(&line, pattern, REG_EXTENDED | REG_NEWLINE | REG_NOSUB) != 0)
        return false;
    bool matches = regexec(&line, text, 0, NULL, 0) == 0;
    regfree(&line);
    return matches;
}

static void with_start_up(void)
{
    tbk_reset();
    spend(A, 10000);
    for (int step = 0; step < 50; step++) {
        spend(A, step == 20 ? 90 : 10);
        spend(B, step == 20 ? 3 : 2);
        tbk_step();
    }
    const char *report = printed(tbk_print);
    ok(has_line(report, "^step 20 +93.00 s +ASSEMBLE +80.00 s$"), "the start-up hides no stall");
    ok(strstr(report, "median 12.00 s, 99% under 93.00 s") &&
           has_line(report, "^ASSEMBLE +11.63 s$"),
       "and is not in the percentile or the mean step");
}

static double allocated_bytes(void)
{
    return (double)(mallinfo2().uordblks + mallinfo2().hblkhd);
}

static void many_accounts(void)
{
    enum { ACCOUNTS = 500 };
    static tbk_account accounts[ACCOUNTS];
    for (int i = 0; i < ACCOUNTS; i++) {
        char name[16];
        snprintf(name, sizeof name, "a%d", i);
        accounts[i] = tbk_account_named(name);
    }
    tbk_reset();
    double before = allocated_bytes();
    for (int step = 0; step < 3000; step++) {
        for (int i = 0; i < ACCOUNTS; i++)
            spend(accounts[i], i == ACCOUNTS - 1                   ? 1000
                               : i == ACCOUNTS - 2 && step == 2000 ? 100000
                                                                   : 1);
        tbk_step();
    }
    printf("# steps took %.0f bytes\n", allocated_bytes() - before);
    if (before > 0)
        ok(allocated_bytes() - before < 1.2e6, "memory is bounded");
    else
        tap_skip("memory is bounded", "another allocator is in use");
    double seconds;
    ok(last(accounts[ACCOUNTS - 1]) == 1000 &&
           tbk_read_step(accounts[400], TBK_STEP_SECONDS, &seconds) == TBK_ERR_LIMIT,
       "of many accounts, the large ones are kept by step");
    load_books();
    ok(field(keyed_row("longest_steps", "a498", NULL, NULL), "step") == 2000,
       "and a small one that stalls");
    double sum = 0;
    size_t index;
    json_t *row;
    json_array_foreach (sheet("step_work"), index, row)
        sum += field(row, "first") == 32 ? figure(row, "work", "sum") : 0;
    ok(sum == 2 * 32 * 1499 && work("(other accounts)", 32) > 0,
       "the rest are in one row, so that all add up to WHOLE");
}

static void *step_elsewhere(void *status)
{
    *(int *)status = tbk_step();
    return NULL;
}

static void mistakes(void)
{
    pthread_t thread;
    int status;
    tbk_reset();
    pthread_create(&thread, NULL, step_elsewhere, &status);
    pthread_join(thread, NULL);
    ok(status == TBK_ERR_STATE && load_books() &&
           misuse("step outside the timing thread", NULL) == 1 && !sheet("steps"),
       "another thread ends no step");
    ok(tbk_read_step(A, TBK_STEP_SECONDS, NULL) == TBK_ERR_ARGUMENT &&
           tbk_read_step(9999, TBK_STEP_SECONDS, &(double){0}) == TBK_ERR_ACCOUNT,
       "bad arguments are refused");
    pass_time(3);
    tbk_stop_timing();
    pass_time(50);
    tbk_step();
    tbk_start_timing();
    tbk_step();
    ok(load_books() && json_array_size(sheet("steps")) == 1 && last(TBK_WHOLE) == 3,
       "a halt has no steps and no time");
}

int main(void)
{
    use_test_clock();
    tbk_start_timing();
    first_steps();
    open_frames();
    deepest_frames();
    long_run();
    with_start_up();
    many_accounts();
    mistakes();
    return tap_done();
}
