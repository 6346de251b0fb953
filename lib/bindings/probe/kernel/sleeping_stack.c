#include "bindings/probe/kernel/sleeping_stack.h"

#include <link.h>
#include <pthread.h>
#include <unistd.h>

#include "bindings/probe/unwinding/workspace.h"

/* The thread may wake at any time, and unload a library whose tables are being read. So this holds
 * the loader's list of libraries. The child of a fork would find that list locked for ever, so a
 * fork waits. It gives up where the helper itself is still waiting for the list. */
static bool is_unwinding;
static int forks_under_way;

static struct workspace room;
static size_t depth;

static void before_fork(void)
{
    enum { PAUSES = 10000, PAUSE_MICROSECONDS = 100 };
    __atomic_fetch_add(&forks_under_way, 1, __ATOMIC_SEQ_CST);
    for (int pause = 0; pause < PAUSES && __atomic_load_n(&is_unwinding, __ATOMIC_SEQ_CST); pause++)
        usleep(PAUSE_MICROSECONDS);
}

static void after_fork(void)
{
    __atomic_fetch_sub(&forks_under_way, 1, __ATOMIC_SEQ_CST);
}

static void in_child(void)
{
    forks_under_way = 0;
    is_unwinding = false;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(before_fork, after_fork, in_child);
}

static int unwind(struct dl_phdr_info *first_library, size_t size, void *thread)
{
    (void)first_library, (void)size;
    size_t most = tbk_unwind_depth(1);
    depth = tbk_python_read(&room.python, *(pthread_t *)thread, most)
                ? tbk_python_unwind(&room.python, &room.frame, 0, room.stack, most, &room.trail)
                : tbk_unwind_stack(&room.frame, 0, room.stack, most, &room.trail);
    return 1;
}

uint32_t tbk_node_of_sleeper(const struct sleeper *sleeper, pthread_t thread)
{
    tbk_frame_begin_asleep(&room.frame, sleeper->address, sleeper->stack_pointer);
    depth = 0;
    __atomic_store_n(&is_unwinding, true, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&forks_under_way, __ATOMIC_SEQ_CST) == 0)
        dl_iterate_phdr(unwind, &thread);
    __atomic_store_n(&is_unwinding, false, __ATOMIC_SEQ_CST);
    uint32_t node = depth > 1 && sleeper->has_not_run() ? ROOT_OF_STACKS : NO_NODE;
    while (node != NO_NODE && depth > 0)
        node = tbk_probe_child(node, room.stack[--depth]);
    return node;
}
