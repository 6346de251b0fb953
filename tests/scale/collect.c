/* Exact results from many ranks, real or simulated: collect WORKLOAD... */
#include <limits.h>
#include <string.h>
#include <timebook/steps.h>

#include "network.h"
#include "tap_mpi.h"
#include "workloads.h"

static const struct workload workloads[] = {
    {"equal", 1, 0},
    {"different", 16, 5},       /* from 16 ranks on, the union of the rows stays the same */
    {"unique", INT_MAX / 2, 1}, /* the union grows with the ranks */
};

static const char *about(const struct workload *workload, const char *what)
{
    static char text[128];
    snprintf(text, sizeof text, "%d ranks, %s rows: %s", ranks, workload->name, what);
    return text;
}

static void check_workload(const struct workload *workload)
{
    record_workload(workload);
    is(network_collect(workload->name), 0, about(workload, "the collect succeeds"));
    if (rank == 0)
        load_books();
    root_ok(accounts_are_exact(workload), about(workload, "every account is exact"));
    root_ok(paths_are_exact(workload), about(workload, "and every path"));
    root_ok(json_integer_value(sheet("ranks")) == ranks && books_balance(),
            about(workload, "self times add up to WHOLE"));
}

/* In each step, one rank takes 5 ticks longer than the others. */
static void check_steps(void)
{
    enum { STEPS = 200, WIDTH = 2 };
    tbk_reset();
    for (int step = 0; step < STEPS; step++) {
        spend(TBK_INTEGRATION, step % ranks == rank ? 15 : 10);
        tbk_step();
    }
    is(network_collect("steps"), 0, "a collect with steps succeeds");
    bool exact = rank != 0 || (load_books() && json_array_size(sheet("steps")) == STEPS / WIDTH);
    for (int first = 0; rank == 0 && first < STEPS; first += WIDTH) {
        json_t *row = step_row("step_work", "INTEGRATION", first);
        exact &= figure(row, "work", "sum") == WIDTH * (10.0 * ranks + 5) &&
                 figure(row, "work", "max") == 25 &&
                 figure(row, "work", "max_rank") == ((first + 1) % ranks == 0 ? 0 : first % ranks);
    }
    ok(exact, "every window of steps is exact");
}

static void check_one_figure(void)
{
    tbk_reset();
    spend(TBK_OUTPUT, rank + 1);
    tbk_spread spread;
    ok(tbk_collect_account(MPI_COMM_WORLD, TBK_OUTPUT, TBK_SELF, &spread) == 0 &&
           spread.sum == ranks * (ranks + 1.0) / 2 && spread.max_rank == ranks - 1,
       "tbk_collect_account gives every rank the exact figure");
}

static const struct workload *workload_named(const char *name)
{
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++)
        if (strcmp(workloads[i].name, name) == 0)
            return &workloads[i];
    return NULL;
}

int main(int argc, char **argv)
{
    tap_mpi_begin();
    use_test_clock();
    tbk_start_timing();
    network_prepare();
    check_one_figure(); /* it makes the private communicator, so no collect below pays for that */
    for (int i = 1; i < argc; i++) {
        const struct workload *workload = workload_named(argv[i]);
        if (workload)
            check_workload(workload);
        else if (strcmp(argv[i], "steps") == 0)
            check_steps();
        else
            ok(false, "there is a workload of that name");
    }
    tap_mpi_end();
    return tap_done();
}
