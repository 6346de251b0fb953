/* What resources cost a run, for frames of several lengths. Two processes take turns, one with them
 * on. */
#include <math.h>
#include <sys/wait.h>
#include <timebook.h>
#include <unistd.h>

#include "measure.h"

enum { ROUNDS = 150, WORK_PER_BATCH = 4000000 };

static double seconds_of_batch(long work_per_frame)
{
    double start = bench_seconds();
    for (long done = 0; done < WORK_PER_BATCH; done += work_per_frame) {
        tbk_start();
        for (unsigned long i = 0, chain = 1; i < (unsigned long)work_per_frame; i++) {
            chain *= chain;
            __asm__ volatile("" : "+r"(chain));
        }
        tbk_stop(TBK_INTEGRATION);
    }
    return bench_seconds() - start;
}

/* Runs a batch for each size that it is sent, and answers with its seconds. */
struct worker {
    int orders[2], answers[2];
};

static struct worker start_worker(const char *resources)
{
    struct worker worker;
    bench_require(pipe(worker.orders) == 0 && pipe(worker.answers) == 0, "make a pipe");
    if (fork() != 0)
        return worker;
    setenv("TIMEBOOK_RESOURCES", resources, true);
    tbk_start_timing();
    for (long size; read(worker.orders[0], &size, sizeof size) > 0 && size > 0;) {
        seconds_of_batch(size); /* spends the readings that were saved while the worker waited */
        double seconds = seconds_of_batch(size);
        bench_require(write(worker.answers[1], &seconds, sizeof seconds) > 0, "answer");
    }
    _exit(0);
}

static double ask(const struct worker *worker, long size)
{
    double seconds = 0;
    bench_require(write(worker->orders[1], &size, sizeof size) > 0 &&
                      (size == 0 || read(worker->answers[0], &seconds, sizeof seconds) > 0),
                  "reach a worker");
    return seconds;
}

int main(void)
{
    struct worker off = start_worker("0"), on = start_worker("1");
    for (long size = 100; size <= 1000000; size *= 10) {
        double without = INFINITY, with = INFINITY;
        for (int round = 0; round < ROUNDS; round++) {
            without = fmin(without, ask(&off, size));
            with = fmin(with, ask(&on, size));
        }
        double percent = 100 * (with / without - 1);
        printf("  resources, with frames of %10.2f us %24.2f %%   <= 0.7 %s\n",
               1e6 * without * (double)size / WORK_PER_BATCH, percent,
               percent <= 0.7 ? "met" : "MISSED");
    }
    ask(&off, 0);
    ask(&on, 0);
    while (wait(NULL) > 0)
        continue;
    return 0;
}
