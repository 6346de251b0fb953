#include "adapters/probe/blocked.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "adapters/probe/tree.h"
#include "adapters/probe/unwinding/unwind.h"
#include "features/sampling/private.h"

/* Each look takes the core from a rank for some microseconds. */
enum { SHORTEST_PERIOD = 4065000 };

static struct {
    char path[sizeof "/proc/self/task/-2147483648/syscall"];
    uint64_t period, due;
} watch;

static uint64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

void tbk_blocked_watch(uint64_t interval_nanoseconds)
{
    snprintf(watch.path, sizeof watch.path, "/proc/self/task/%d/syscall", (int)syscall(SYS_gettid));
    watch.period = interval_nanoseconds > SHORTEST_PERIOD ? interval_nanoseconds : SHORTEST_PERIOD;
    watch.due = now() + watch.period;
}

/* The file says "running", or ends with the address. 0 if the thread does not sleep. */
static uintptr_t sleeping_address(void)
{
    char text[256] = "";
    int file = open(watch.path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 0;
    const char *last = read(file, text, sizeof text - 1) > 0 ? strrchr(text, ' ') : NULL;
    close(file);
    return last ? (uintptr_t)strtoull(last, NULL, 16) : 0;
}

static void book(uintptr_t address, uint64_t nanoseconds)
{
    bool can_unwind;
    uint32_t node = tbk_probe_child(ROOT_OF_SLEEPS, tbk_unwind_leaf(address, &can_unwind));
    if (node == NO_NODE)
        return;
    tbk_probe_count(node, nanoseconds);
    tbk_private_charge_probe(node, nanoseconds);
}

/* A late look stands for all periods since the last. */
uint64_t tbk_blocked_look(void)
{
    uint64_t time = now();
    if (time >= watch.due) {
        uint64_t passed = ((time - watch.due) / watch.period + 1) * watch.period;
        uintptr_t address = sleeping_address();
        if (address != 0)
            book(address, passed);
        watch.due += passed;
    }
    return watch.due - time;
}
