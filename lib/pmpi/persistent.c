#include "pmpi/persistent.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

struct known {
    uintptr_t handle;
    uint64_t bytes;
};

static void *entries;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static int by_handle(const void *left, const void *right)
{
    const struct known *a = left, *b = right;
    return (a->handle > b->handle) - (a->handle < b->handle);
}

static struct known *find(MPI_Request request)
{
    struct known **found =
        tfind(&(struct known){.handle = (uintptr_t)request}, &entries, by_handle);
    return found ? *found : NULL;
}

void tbk_persistent_set(MPI_Request request, uint64_t bytes)
{
    pthread_mutex_lock(&lock);
    struct known *entry = find(request);
    if (entry)
        tdelete(entry, &entries, by_handle);
    free(entry);
    entry = bytes > 0 ? malloc(sizeof *entry) : NULL;
    if (entry) {
        *entry = (struct known){(uintptr_t)request, bytes};
        if (!tsearch(entry, &entries, by_handle))
            free(entry);
    }
    pthread_mutex_unlock(&lock); // NOLINT(clang-analyzer-unix.Malloc): the tree has the entry
}

uint64_t tbk_persistent_bytes(int count, const MPI_Request *requests)
{
    uint64_t bytes = 0;
    pthread_mutex_lock(&lock);
    for (int i = 0; i < count; i++) {
        const struct known *entry = find(requests[i]);
        bytes += entry ? entry->bytes : 0;
    }
    pthread_mutex_unlock(&lock);
    return bytes;
}
