/* `everything STEPS ONE_IN SEED`: all features at once. One in so many of the libraries'
 * allocations fails; with 0, none does. It prints "sum N", which no failure may change. */
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <timebook/books.h>
#include <timebook/coroutines.h>
#include <timebook/meters.h>
#include <timebook/mpi.h>
#include <timebook/phases.h>
#include <timebook/probe.h>
#include <timebook/series.h>
#include <timebook/steps.h>
#include <unistd.h>

/* ---- Allocations ---- */

static struct {
    uintptr_t start, end;
} code[16];
static int code_count;
static _Atomic uint64_t one_in, allocations, failures;

static int note_code(struct dl_phdr_info *module, size_t size, void *unused)
{
    (void)size, (void)unused;
    for (int i = 0; i < module->dlpi_phnum && code_count < 16; i++)
        if (module->dlpi_phdr[i].p_flags & PF_X && strstr(module->dlpi_name, "libtimebook")) {
            code[code_count].start = module->dlpi_addr + module->dlpi_phdr[i].p_vaddr;
            code[code_count].end = code[code_count].start + module->dlpi_phdr[i].p_memsz;
            code_count++;
        }
    return 0;
}

#define UNSANITIZED __attribute__((no_sanitize("address", "undefined")))

UNSANITIZED static int fails_for(const void *caller)
{
    for (int i = 0; one_in > 0 && i < code_count; i++)
        if ((uintptr_t)caller >= code[i].start && (uintptr_t)caller < code[i].end &&
            (++allocations * 0x9E3779B97F4A7C15U >> 32) % one_in == 0) {
            failures++;
            errno = ENOMEM;
            return 1;
        }
    return 0;
}

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses)
#ifdef __SANITIZE_ADDRESS__
#define REAL(name) __interceptor_##name
#else
#define REAL(name) __libc_##name
#endif
#define FAILING(name, parameters, arguments)                                         \
    void *REAL(name) parameters;                                                     \
    UNSANITIZED void *name parameters                                                \
    {                                                                                \
        return fails_for(__builtin_return_address(0)) ? NULL : REAL(name) arguments; \
    }
FAILING(malloc, (size_t size), (size))
FAILING(calloc, (size_t nmemb, size_t size), (nmemb, size))
FAILING(realloc, (void *ptr, size_t size), (ptr, size))
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)

/* ---- The program ---- */

static void *help(void *unused)
{
    tbk_coroutine *task = tbk_coroutine_create();
    for (int turn = 0; turn < 20; turn++) {
        tbk_switch_to(task);
        tbk_start_named("task");
        tbk_switch_to_scheduler();
        tbk_switch_to(task);
        tbk_stop_named("task");
        tbk_switch_to_scheduler();
    }
    tbk_coroutine_destroy(task);
    return unused;
}

static void compute(long step)
{
    char name[32];
    snprintf(name, sizeof name, "part %ld", step % 50);
    tbk_start_named(name);
    for (int i = 0; i < 200; i++) {
        tbk_start();
        tbk_stop_items(TBK_INTEGRATION, (uint64_t)i);
    }
    tbk_stop_named(name);
    tbk_book *book = tbk_book_create(name), *previous = NULL;
    if (book && tbk_use_book(book, &previous) == 0) {
        tbk_start_timing();
        tbk_start();
        tbk_stop(TBK_OUTPUT);
        tbk_use_book(previous, NULL);
    }
    tbk_book_destroy(book);
}

static int exchange(int rank, int size)
{
    TBK_SCOPE("halo");
    MPI_Comm copy;
    MPI_Request requests[2];
    int in = 0, out = 1;
    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &copy);
    MPI_Irecv(&in, 1, MPI_INT, MPI_ANY_SOURCE, 0, copy, &requests[0]);
    MPI_Isend(&out, 1, MPI_INT, (size - rank) % size, 0, copy, &requests[1]);
    MPI_Waitall(2, requests, (MPI_Status[2]){0});
    MPI_Allreduce(&in, &out, 1, MPI_INT, MPI_SUM, copy);
    MPI_Comm_free(&copy);
    return out;
}

int main(int count, char **words)
{
    int rank, size, level;
    if (count < 4)
        return 2;
    long sum = 0, steps = strtol(words[1], NULL, 10);
    alarm(300);
    MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    dl_iterate_phdr(note_code, NULL);
    allocations = strtoull(words[3], NULL, 10) * 1000003 + (uint64_t)rank;
    one_in = strtoull(words[2], NULL, 10);
    tbk_enable_meters("rusage");
    tbk_start_timing();
    tbk_probe_start(NULL);
    tbk_set_phase(TBK_PHASE_EVENT);
    for (long step = 0; step < steps; step++) {
        pthread_t helper;
        pthread_create(&helper, NULL, help, NULL);
        compute(step);
        sum += exchange(rank, size);
        pthread_join(helper, NULL);
        tbk_step();
        if (step % 10 == 9 && tbk_collect(MPI_COMM_WORLD) == 0)
            tbk_save("everything.json");
    }
    tbk_print(stdout);
    printf("sum %ld, %s\n", sum, failures > 0 ? "with failures" : "whole");
    return MPI_Finalize();
}
