/* A run with known figures. It prints its report, and saves FOLDER/all.json and FOLDER/partN.json.
 * Rank r is taken to be on the host node(r / 2). */
#include <pthread.h>
#include <unistd.h>

#include "tap_mpi.h"

int gethostname(char *name, size_t len)
{
    snprintf(name, len, "node%d", rank / 2);
    return 0;
}

static void *help(void *unused)
{
    spend(tbk_account_named("helper"), 0);
    return unused;
}

static void take_step(void)
{
    TBK_SCOPE("step");
    pass_time(1);
    tbk_start();
    pass_time(100 + 20 * (int64_t)rank);
    spend(tbk_account_named("halo"), 30 - (int64_t)rank % 16);
    tbk_stop(tbk_account_named("solve"));
    spend(tbk_account_named("halo"), 10);
}

int main(int argc, char **argv)
{
    tap_mpi_begin();
    use_test_clock();
    tbk_set_label("grid", "64 x 64");
    tbk_start_timing();
    tbk_start();
    spend(tbk_account_named("halo"), 50);
    spend(tbk_account_named("=SUM(A1);\"<b>\"\n\xff"), 2);
    spend(tbk_account_named("1e5"), 3);
    tbk_stop(TBK_INITIALIZATION);
    for (int step = 0; step < 10; step++)
        take_step();
    if (rank == ranks - 1) {
        spend(TBK_OUTPUT, 200);
        tbk_stop(TBK_OUTPUT);
        pthread_t thread;
        pthread_create(&thread, NULL, help, NULL);
        pthread_join(thread, NULL);
    }
    pass_time(40);
    tbk_start();
    pass_time(7);

    return save_scenario(argv[argc - 1]);
}
