/* Work on one thread or book must not visit all the others, or its cost grows with their number.
 * The memory of some bystanders is made unreadable, so a visit ends the process. */
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <timebook/books.h>
#include <timebook/meters.h>
#include <timebook/phases.h>
#include <timebook/series.h>
#include <unistd.h>

#include "books.h"

enum { FENCED_BYTES = 16 << 20, HEADER_BYTES = 16, MEMBERS = 7 };

static char *fenced;
static size_t fenced_used;
static bool is_fencing;

static bool is_fenced(const void *block)
{
    return (uintptr_t)block - (uintptr_t)fenced < FENCED_BYTES;
}

static void *fenced_block(size_t size)
{
    char *header = fenced + fenced_used;
    fenced_used += HEADER_BYTES + (size + HEADER_BYTES - 1) / HEADER_BYTES * HEADER_BYTES;
    memcpy(header, &size, sizeof size);
    return header + HEADER_BYTES;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes these names
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);
void __real_free(void *block);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *old, size_t size);
void __wrap_free(void *block);

void *__wrap_malloc(size_t size)
{
    return is_fencing ? fenced_block(size) : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return is_fencing ? fenced_block(count * size) : __real_calloc(count, size);
}

void *__wrap_realloc(void *old, size_t size)
{
    if (!is_fenced(old))
        return __real_realloc(old, size);
    size_t old_size;
    memcpy(&old_size, (char *)old - HEADER_BYTES, sizeof old_size);
    return memcpy(fenced_block(size), old, old_size < size ? old_size : size);
}

void __wrap_free(void *block)
{
    if (!is_fenced(block))
        __real_free(block);
}
// NOLINTEND(bugprone-reserved-identifier)

/* The first, the last and their neighbours stay readable. */
static bool is_bystander(int member)
{
    return member >= 2 && member < MEMBERS - 2;
}

static void shut_fence(bool is_shut)
{
    mprotect(fenced, FENCED_BYTES, is_shut ? PROT_NONE : PROT_READ | PROT_WRITE);
}

static struct worker {
    pthread_t thread;
    sem_t has_recorded, may_end;
} workers[MEMBERS + 2];

static void *record_and_wait(void *argument)
{
    struct worker *worker = argument;
    tbk_start();
    tbk_stop_items(TBK_OUTPUT, 1);
    sem_post(&worker->has_recorded);
    sem_wait(&worker->may_end);
    return NULL;
}

static void start_worker(struct worker *worker)
{
    sem_init(&worker->has_recorded, 0, 0);
    sem_init(&worker->may_end, 0, 0);
    pthread_create(&worker->thread, NULL, record_and_wait, worker);
    sem_wait(&worker->has_recorded);
}

static void end_worker(struct worker *worker)
{
    sem_post(&worker->may_end);
    pthread_join(worker->thread, NULL);
}

static bool threads_come_and_go(void)
{
    for (int member = 0; member < MEMBERS; member++) {
        is_fencing = is_bystander(member);
        start_worker(&workers[member]);
    }
    shut_fence(true);
    start_worker(&workers[MEMBERS]);
    end_worker(&workers[0]);
    start_worker(&workers[MEMBERS + 1]);
    shut_fence(false);
    for (int turn = 1; turn < MEMBERS + 2; turn++)
        end_worker(&workers[turn * 4 % (MEMBERS + 2)]);
    return load_books() && field(row_named("threads", "OUTPUT"), "threads") == MEMBERS + 2;
}

static tbk_book *book_with_calls(int calls)
{
    tbk_book *book = tbk_book_create("member");
    tbk_use_book(book, NULL);
    tbk_start_timing();
    tbk_set_phase(TBK_PHASE_INIT);
    tbk_enable_meters("rusage");
    for (int call = 0; call < calls; call++)
        spend(TBK_OUTPUT, 1);
    return book;
}

static bool ends_with_calls(tbk_book *book, int calls)
{
    return tbk_use_book(book, NULL) == 0 && tbk_read(TBK_OUTPUT, TBK_CALLS) == calls &&
           tbk_book_destroy(book) == 0;
}

static bool books_come_and_go(void)
{
    tbk_book *books[MEMBERS];
    for (int member = 0; member < MEMBERS; member++) {
        is_fencing = is_bystander(member);
        books[member] = book_with_calls(member);
    }
    shut_fence(true);
    bool passed = ends_with_calls(book_with_calls(9), 9) && ends_with_calls(books[0], 0);
    shut_fence(false);
    for (int turn = 1; turn < MEMBERS; turn++)
        passed &= ends_with_calls(books[turn * 3 % MEMBERS], turn * 3 % MEMBERS);
    return passed;
}

static bool passes_in_child(bool (*scenario)(void))
{
    pid_t child = fork();
    if (child == 0)
        _exit(!scenario());
    int status;
    return waitpid(child, &status, 0) == child && status == 0;
}

int main(void)
{
    fenced = mmap(NULL, FENCED_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    scratch_path(""); /* the children leave the folder for this process to remove */
    tbk_start_timing();
    ok(passes_in_child(threads_come_and_go), "a thread starts and ends without visiting the rest");
    ok(passes_in_child(books_come_and_go), "a book is made, used and destroyed likewise");
    return tap_done();
}
