/* What a start and a stop cost, in the shapes that programs give them. */
#include <stdbool.h>
#include <stdlib.h>
#include <timebook.h>

#include "measure.h"

#define TARGET 1.20

static tbk_account accounts[100];
static int width, depth;

static void flat(void)
{
    for (int turn = 0, count = width; turn < PAIRS_PER_BATCH; turn += count) {
        for (int i = 0; i < count; i++) {
            tbk_start();
            tbk_stop(accounts[i]);
        }
    }
}

static void flat_named(void)
{
    for (int turn = 0, count = width; turn < PAIRS_PER_BATCH; turn += count) {
        for (int i = 0; i < count; i++) {
            tbk_start_as(accounts[i]);
            tbk_stop(accounts[i]);
        }
    }
}

static void nested(void)
{
    for (int turn = 0, count = depth; turn < PAIRS_PER_BATCH; turn += count) {
        for (int i = 0; i < count; i++)
            tbk_start();
        for (int i = count; i-- > 0;)
            tbk_stop(accounts[i]);
    }
}

static void nested_named(void)
{
    for (int turn = 0, count = depth; turn < PAIRS_PER_BATCH; turn += count) {
        for (int i = 0; i < count; i++)
            tbk_start_as(accounts[i]);
        for (int i = count; i-- > 0;)
            tbk_stop(accounts[i]);
    }
}

static void recursive(void)
{
    for (int turn = 0; turn < PAIRS_PER_BATCH; turn += 100) {
        for (int i = 0; i < 100; i++)
            tbk_start();
        for (int i = 0; i < 100; i++)
            tbk_stop(TBK_INTEGRATION);
    }
}

/* The hardest shape: each step outlasts the journal, and no path comes twice in it. */
static void long_steps(void)
{
    for (int turn = 0; turn < PAIRS_PER_BATCH; turn += 1000) {
        tbk_start();
        for (int part = 0; part < 37; part++) {
            tbk_start();
            for (int i = 0; i < 26; i++) {
                tbk_start();
                tbk_stop(accounts[i]);
            }
            tbk_stop(accounts[part]);
        }
        tbk_stop(TBK_INTEGRATION);
    }
}

static void scopes(void)
{
    for (int i = 0; i < PAIRS_PER_BATCH; i++) {
        TBK_SCOPE("scope");
    }
}

static void laps(void)
{
    tbk_start();
    for (int i = 0; i < PAIRS_PER_BATCH; i++)
        tbk_lap(TBK_INTEGRATION);
    tbk_stop(TBK_INTEGRATION);
}

static void measure_shapes(bool under_open_frame)
{
    static const struct {
        const char *label;
        int width, depth;
    } shapes[] = {{"one account", 1, 0}, {"100 accounts", 100, 0}, {"depth 10", 0, 10}, {"depth 100", 0, 100}};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        for (int named = 0; named < 2; named++) {
            width = shapes[i].width;
            depth = shapes[i].depth;
            char label[80];
            snprintf(label, sizeof label, "%s%s%s", shapes[i].label, named ? ", named" : "",
                     under_open_frame ? ", under an open unnamed frame" : "");
            bench_pairs(label, depth ? named ? nested_named : nested : named ? flat_named : flat, TARGET);
        }
    }
}

static void measure_read(void)
{
    enum { READS = 1000 };
    double fastest = 1, seconds = 0;
    width = 1;
    flat();
    for (int batch = 0; batch < 100; batch++) {
        double start = bench_seconds();
        for (int i = 0; i < READS; i++)
            seconds += tbk_read(accounts[0], TBK_INCLUSIVE);
        double each = (bench_seconds() - start) / READS;
        fastest = each < fastest ? each : fastest;
    }
    printf("  %-52s %7.1f ns\n", "tbk_read, the journal full of its account", seconds > 0 ? 1e9 * fastest : -1);
}

int main(void)
{
    for (int i = 0; i < 100; i++) {
        char name[32];
        snprintf(name, sizeof name, "account %d", i);
        accounts[i] = tbk_account_named(name);
    }
    tbk_start_timing();
    width = 1;
    if (getenv("TIMEBOOK_OFF")) {
        bench_pairs("switched off", flat, 0.3);
        return 0;
    }
    if (getenv("TIMEBOOK_CLOCK")) {
        bench_pairs("one account, on clock_gettime and over two of those", flat, 0);
        return 0;
    }
    measure_shapes(false);
    tbk_start();
    measure_shapes(true);
    tbk_stop(TBK_EXAMINE1);
    bench_pairs("recursion, depth 100", recursive, TARGET);
    bench_pairs("TBK_SCOPE", scopes, TARGET);
    bench_pairs("steps of 1,000 different paths", long_steps, 0);
    bench_pairs("tbk_lap", laps, 0.7);
    measure_read();
    return 0;
}
