/* Requests as ucontext coroutines. Each yields in the middle of its frames, and is charged only for
 * the time in which it ran. */
#include <poll.h>
#include <stdbool.h>
#include <timebook/coroutines.h>
#include <timebook/mpi.h>
#include <ucontext.h>

enum { TASKS = 4, STACK_BYTES = 256 * 1024 };

static struct task {
    ucontext_t context;
    tbk_coroutine *frames;
    bool done;
    char stack[STACK_BYTES];
} tasks[TASKS], *running;

static ucontext_t scheduler;

static void yield(void)
{
    tbk_switch_to_scheduler();
    swapcontext(&running->context, &scheduler);
}

static void compute(void)
{
    TBK_SCOPE("compute");
    for (double until = tbk_now() + 0.002; tbk_now() < until;)
        continue;
}

static void serve(void)
{
    {
        TBK_SCOPE("request");
        for (int part = 0; part < 3; part++) {
            compute();
            yield(); /* as if for a reply */
        }
    }
    running->done = true;
    yield();
}

static void create(struct task *task)
{
    getcontext(&task->context);
    task->context.uc_stack = (stack_t){.ss_sp = task->stack, .ss_size = sizeof task->stack};
    makecontext(&task->context, serve, 0);
    task->frames = tbk_coroutine_create();
}

static void schedule(void)
{
    tbk_switch_to_scheduler();
    while (!tasks[TASKS - 1].done) {
        for (running = tasks; running < tasks + TASKS; running++) {
            tbk_switch_to(running->frames);
            swapcontext(&scheduler, &running->context);
        }
        tbk_switch_to_poller();
        poll(NULL, 0, 3);
        tbk_switch_to_scheduler();
    }
    tbk_switch_to(NULL);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    tbk_start_timing();
    for (int i = 0; i < TASKS; i++)
        create(&tasks[i]);
    schedule();
    for (int i = 0; i < TASKS; i++)
        tbk_coroutine_destroy(tasks[i].frames);
    tbk_collect(MPI_COMM_WORLD);
    tbk_print(stdout);
    MPI_Finalize();
    return 0;
}
