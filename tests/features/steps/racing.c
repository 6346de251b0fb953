/* On the real clock: the timing thread ends steps while another thread reports and resets. */
#include <math.h>
#include <pthread.h>
#include <timebook/steps.h>

#include "books.h"

enum { ROUNDS = 60 };

static _Atomic bool begun, finish;

static void *record(void *unused)
{
    tbk_start_timing();
    while (!finish) {
        tbk_start();
        for (int i = 0; i < 50; i++) {
            tbk_start();
            tbk_stop(TBK_EXAMINE1 + i % 4);
        }
        tbk_step();
        tbk_stop(TBK_ASSEMBLE);
        begun = true;
    }
    return unused;
}

static bool windows_add_up(void)
{
    size_t index;
    json_t *row;
    bool add_up = true;
    json_array_foreach (sheet("steps"), index, row)
        add_up &= fabs(figure(step_row("step_work", "WHOLE", field(row, "first")), "work", "sum") -
                       figure(row, "seconds", "sum")) < 1e-9;
    return add_up;
}

int main(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, record, NULL);
    while (!begun)
        sched_yield();
    int whole = 0, with_steps = 0;
    for (int round = 0; round < ROUNDS; round++) {
        if (round % 7 == 6)
            tbk_reset();
        whole += load_books() && windows_add_up();
        with_steps += sheet("steps") != NULL;
    }
    ok(whole == ROUNDS && with_steps > 0,
       "in every report, each window's accounts add up to its length");
    finish = true;
    pthread_join(thread, NULL);
    return tap_done();
}
