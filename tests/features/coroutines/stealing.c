/* Threads steal coroutines from each other and use books of their own, while another reports. */
#include <pthread.h>
#include <stdatomic.h>
#include <timebook/books.h>
#include <timebook/coroutines.h>
#include <timebook/meters.h>
#include <timebook/phases.h>

#include "books.h"

enum { WORKERS = 3, TASKS = 4, TURNS = 1500 };

static struct task {
    tbk_coroutine *coroutine;
    _Atomic bool taken;
    bool in_frame;
} tasks[TASKS];
static _Atomic int stops, errors, finished;

static void run_once(struct task *task)
{
    errors += tbk_switch_to(task->coroutine) != 0;
    errors += (task->in_frame ? tbk_stop(TBK_ASSEMBLE) : tbk_start()) != 0;
    stops += task->in_frame;
    task->in_frame = !task->in_frame;
    errors += tbk_switch_to_scheduler() != 0;
}

static void *work(void *unused)
{
    for (int turn = 0; turn < TURNS; turn++) {
        struct task *task = &tasks[turn % TASKS];
        if (!atomic_exchange(&task->taken, true)) {
            run_once(task);
            task->taken = false;
        }
        if (turn % 100 == 0) {
            tbk_book *book = tbk_book_create("own");
            errors += tbk_use_book(book, NULL) != 0 || tbk_start_timing() != 0 ||
                      tbk_start() != 0 || tbk_book_destroy(book) != 0;
        }
    }
    finished++;
    return unused;
}

int main(void)
{
    tbk_start_timing();
    for (int i = 0; i < TASKS; i++)
        tasks[i].coroutine = tbk_coroutine_create();
    pthread_t threads[WORKERS];
    for (int i = 0; i < WORKERS; i++)
        pthread_create(&threads[i], NULL, work, NULL);
    tbk_set_phase(TBK_PHASE_EVENT);
    tbk_enable_meters("rusage");
    while (finished < WORKERS)
        errors += !load_books() || !books_balance();
    for (int i = 0; i < WORKERS; i++)
        pthread_join(threads[i], NULL);
    load_books();
    ok(errors == 0 && misuse(NULL, NULL) == 0, "no call fails, and every report balances");
    is(figure(row_named("threads", "ASSEMBLE"), "calls", "sum"), stops,
       "no frame is lost or counted twice");
    for (int i = 0; i < TASKS; i++)
        tbk_coroutine_destroy(tasks[i].coroutine);
    return tap_done();
}
