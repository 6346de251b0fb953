#include "workloads.h"

#include <math.h>

#include "tap_mpi.h"

enum { STAGES = 10, KERNELS = 9, NAME_SIZE = 64 };

/* An account, which has one path. The ranks that use it are first_rank and each stride after. */
struct entry {
    char name[NAME_SIZE], path[2 * NAME_SIZE];
    int seed, children, first_rank, stride;
};

/* Scattered, so that the extremes fall on many ranks, and with few enough values to tie. */
static int ticks_per_call(int seed, int on_rank)
{
    return 1 + (on_rank * 37 + seed * 101) % 1009;
}

static int calls(int seed, int on_rank)
{
    return 1 + (on_rank + seed) % 3;
}

static double calls_of(const struct entry *entry, int on_rank)
{
    return entry->children > 0 ? 1 : calls(entry->seed, on_rank);
}

static double self_of(const struct entry *entry, int on_rank)
{
    return calls_of(entry, on_rank) * ticks_per_call(entry->seed, on_rank);
}

static double inclusive_of(const struct entry *entry, int on_rank)
{
    double ticks = self_of(entry, on_rank);
    for (int seed = entry->seed + 1; seed <= entry->seed + entry->children; seed++)
        ticks += calls(seed, on_rank) * ticks_per_call(seed, on_rank);
    return ticks;
}

static struct entry stage_entry(int stage)
{
    struct entry entry = {.seed = stage * (KERNELS + 1), .children = KERNELS, .stride = 1};
    snprintf(entry.name, sizeof entry.name, "stage %d", stage);
    snprintf(entry.path, sizeof entry.path, "%s", entry.name);
    return entry;
}

static struct entry kernel_entry(int stage, int kernel)
{
    struct entry entry = {.seed = stage * (KERNELS + 1) + 1 + kernel, .stride = 1};
    snprintf(entry.name, sizeof entry.name, "kernel %d.%d", stage, kernel);
    snprintf(entry.path, sizeof entry.path, "stage %d/%s", stage, entry.name);
    return entry;
}

static struct entry part_entry(const struct workload *workload, int part, int index)
{
    struct entry entry = {.seed = part + index, .first_rank = part, .stride = workload->parts};
    snprintf(entry.name, sizeof entry.name, "part %d.%d", part, index);
    snprintf(entry.path, sizeof entry.path, "%s", entry.name);
    return entry;
}

static void record_leaf(struct entry entry)
{
    for (int call = 0; call < calls(entry.seed, rank); call++)
        spend(tbk_account_named(entry.name), ticks_per_call(entry.seed, rank));
}

static void record_stage(int stage)
{
    struct entry entry = stage_entry(stage);
    tbk_start();
    pass_time(ticks_per_call(entry.seed, rank));
    for (int kernel = 0; kernel < KERNELS; kernel++)
        record_leaf(kernel_entry(stage, kernel));
    tbk_stop(tbk_account_named(entry.name));
}

void record_workload(const struct workload *workload)
{
    int part = rank % workload->parts;
    tbk_reset();
    for (int index = 0; index < workload->accounts_per_part; index++)
        record_leaf(part_entry(workload, part, index));
    for (int stage = 0; stage < STAGES; stage++)
        record_stage((stage + part) % STAGES);
}

/* Against a plain loop over the ranks. Only the deviation is rounded along the way. */
static bool spread_is_exact(json_t *row, const char *column, const struct entry *entry,
                            double (*value_of)(const struct entry *, int))
{
    tbk_spread expected = {.min = INFINITY, .max = -INFINITY};
    double squares = 0;
    for (int user = entry->first_rank; user < ranks; user += entry->stride) {
        double value = value_of(entry, user);
        if (value < expected.min)
            expected.min = value, expected.min_rank = user;
        if (value > expected.max)
            expected.max = value, expected.max_rank = user;
        expected.sum += value;
        squares += value * value;
        expected.ranks++;
    }
    double stddev = sqrt(expected.ranks * squares - expected.sum * expected.sum) / expected.ranks;
    bool exact = field(row, "ranks") == expected.ranks &&
                 figure(row, column, "min") == expected.min &&
                 figure(row, column, "min_rank") == expected.min_rank &&
                 figure(row, column, "max") == expected.max &&
                 figure(row, column, "max_rank") == expected.max_rank &&
                 figure(row, column, "sum") == expected.sum &&
                 figure(row, column, "avg") == expected.sum / expected.ranks &&
                 fabs(figure(row, column, "stddev") - stddev) <= 1e-12 * stddev;
    if (!exact)
        printf("# %s is wrong for %s\n", column, entry->path);
    return exact;
}

static bool row_is_exact(struct entry entry, bool as_path)
{
    json_t *row = as_path ? path_row(entry.path) : row_named("accounts", entry.name);
    return spread_is_exact(row, "calls", &entry, calls_of) &&
           spread_is_exact(row, "self", &entry, self_of) &&
           spread_is_exact(row, "inclusive", &entry, inclusive_of);
}

static bool rows_are_exact(const struct workload *workload, bool as_paths, size_t rows)
{
    bool exact = true;
    size_t expected_rows = 0;
    for (int stage = 0; stage < STAGES; stage++) {
        exact = exact && row_is_exact(stage_entry(stage), as_paths);
        for (int kernel = 0; kernel < KERNELS; kernel++)
            exact = exact && row_is_exact(kernel_entry(stage, kernel), as_paths);
        expected_rows += 1 + KERNELS;
    }
    for (int part = 0; part < workload->parts && part < ranks; part++)
        for (int index = 0; index < workload->accounts_per_part; index++, expected_rows++)
            exact = exact && row_is_exact(part_entry(workload, part, index), as_paths);
    return exact && rows == expected_rows;
}

bool accounts_are_exact(const struct workload *workload)
{
    enum { WHOLE_AND_MISC = 2 };
    return rows_are_exact(workload, false, json_array_size(sheet("accounts")) - WHOLE_AND_MISC);
}

bool paths_are_exact(const struct workload *workload)
{
    return rows_are_exact(workload, true, json_array_size(sheet("paths")));
}
