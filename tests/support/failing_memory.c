#include "failing_memory.h"

#include <errno.h>
#include <stddef.h>

static _Atomic long countdown;
static _Atomic bool failed;

void fail_allocation(long which)
{
    failed = false;
    countdown = which;
}

bool allocation_failed(void)
{
    countdown = 0;
    return failed;
}

static bool fails_now(void)
{
    if (countdown == 0 || --countdown > 0)
        return false;
    errno = ENOMEM;
    failed = true;
    return true;
}

/* The linker fixes these names. */
// NOLINTBEGIN(bugprone-reserved-identifier)
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);

void *__wrap_malloc(size_t size)
{
    return fails_now() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return fails_now() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *old, size_t size)
{
    return fails_now() ? NULL : __real_realloc(old, size);
}
// NOLINTEND(bugprone-reserved-identifier)
