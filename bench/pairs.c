/* What a start and a stop cost, in the shapes that programs give them. */
#include <stdlib.h>
#include <timebook/series.h>

#include "measure.h"

#define TARGET 1.20

static tbk_account accounts[100];

static void flat(int count)
{
    for (int turn = 0; turn < PAIRS_PER_BATCH; turn += count) {
        for (int i = 0; i < count; i++) {
            tbk_start();
            tbk_stop(accounts[i]);
        }
    }
}

static void flat_named(int count)
{
    for (int turn = 0; turn < PAIRS_PER_BATCH; turn += count) {
        for (int i = 0; i < count; i++) {
            tbk_start_as(accounts[i]);
            tbk_stop(accounts[i]);
        }
    }
}

static void nested(int count)
{
    for (int turn = 0; turn < PAIRS_PER_BATCH; turn += count) {
        for (int i = 0; i < count; i++)
            tbk_start();
        for (int i = count; i-- > 0;)
            tbk_stop(accounts[i]);
    }
}

static void nested_named(int count)
{
    for (int turn = 0; turn < PAIRS_PER_BATCH; turn += count) {
        for (int i = 0; i < count; i++)
            tbk_start_as(accounts[i]);
        for (int i = count; i-- > 0;)
            tbk_stop(accounts[i]);
    }
}

static void recursive(int depth)
{
    for (int turn = 0; turn < PAIRS_PER_BATCH; turn += depth) {
        for (int i = 0; i < depth; i++)
            tbk_start();
        for (int i = 0; i < depth; i++)
            tbk_stop(TBK_INTEGRATION);
    }
}

/* The hardest shape: each step outlasts the journal, and no path comes twice in it. */
static void long_steps(int parts)
{
    for (int turn = 0; turn < PAIRS_PER_BATCH; turn += 1 + 27 * parts) {
        tbk_start();
        for (int part = 0; part < parts; part++) {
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

static void scopes(int count)
{
    for (int i = 0; i < count; i++) {
        TBK_SCOPE("scope");
    }
}

static void laps(int count)
{
    tbk_start();
    for (int i = 0; i < count; i++)
        tbk_lap(TBK_INTEGRATION);
    tbk_stop(TBK_INTEGRATION);
}

static void samples(int count)
{
    for (int turn = 0; turn < PAIRS_PER_BATCH; turn += count) {
        for (int i = 0; i < count; i++) {
            tbk_start();
            tbk_stop_items(accounts[i], 1 + (uint64_t)turn * 37 % 4096);
        }
    }
}

static void measure_shapes(const char *where)
{
    struct pair_case cases[] = {
        {"one account", flat, 1, .target = TARGET},
        {"one account, named", flat_named, 1, .target = TARGET},
        {"100 accounts", flat, 100, .target = TARGET},
        {"100 accounts, named", flat_named, 100, .target = TARGET},
        {"depth 10", nested, 10, .target = TARGET},
        {"depth 10, named", nested_named, 10, .target = TARGET},
        {"depth 100", nested, 100, .target = TARGET},
        {"depth 100, named", nested_named, 100, .target = TARGET},
        {"recursion, depth 100", recursive, 100, .target = TARGET},
        {"TBK_SCOPE", scopes, PAIRS_PER_BATCH, .target = TARGET},
        {"tbk_lap", laps, PAIRS_PER_BATCH, .target = 0.7},
        {"tbk_stop_items", samples, 1, .target = 1.6},
        {"tbk_stop_items, 10 accounts", samples, 10, .target = 1.6},
        {"steps of 1,000 different paths", long_steps, 37, .target = 0},
    };
    printf(" %s\n", where);
    bench_pairs(cases, sizeof cases / sizeof *cases);
}

static void measure_read(void)
{
    enum { READS = 1000 };
    double fastest = 1, seconds = 0;
    flat(1);
    for (int batch = 0; batch < 100; batch++) {
        double start = bench_seconds();
        for (int i = 0; i < READS; i++)
            seconds += tbk_read(accounts[0], TBK_INCLUSIVE);
        double each = (bench_seconds() - start) / READS;
        fastest = each < fastest ? each : fastest;
    }
    printf("  %-52s %7.1f ns\n", "tbk_read, the journal full of its account",
           seconds > 0 ? 1e9 * fastest : -1);
}

int main(int argc, char **argv)
{
    for (int i = 0; i < 100; i++) {
        char name[32];
        snprintf(name, sizeof name, "account %d", i);
        accounts[i] = tbk_account_named(name);
    }
    tbk_start_timing();
    if (argc == 2) { /* so many batches, for instructions.sh */
        for (long batches = strtol(argv[1], NULL, 10); batches > 0; batches--)
            flat(1);
    } else if (getenv("TIMEBOOK_OFF")) {
        bench_pairs(&(struct pair_case){"switched off", flat, 1, .target = 0.3}, 1);
    } else if (getenv("TIMEBOOK_TRACE")) {
        bench_pairs((struct pair_case[]){{"one account", flat, 1, .target = 1.7},
                                         {"100 accounts", flat, 100, .target = 1.7},
                                         {"depth 10", nested, 10, .target = 1.7}},
                    3);
    } else if (getenv("TIMEBOOK_CLOCK")) {
        bench_pairs(
            &(struct pair_case){"on clock_gettime, over two calls of that", flat, 1, .target = 0},
            1);
    } else {
        measure_shapes("At the top");
        tbk_start();
        measure_shapes("Under an open unnamed frame");
        tbk_stop(TBK_EXAMINE1);
        printf(" Otherwise\n");
        measure_read();
    }
    return 0;
}
