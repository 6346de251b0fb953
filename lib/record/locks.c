#include "record/locks.h"

#include <pthread.h>

#include "record/book.h"

static pthread_mutex_t locks[LOCK_COUNT];
static pthread_t book_holder;
static pthread_once_t prepared = PTHREAD_ONCE_INIT;

static void each_stack(void (*function)(struct stack *))
{
    for (struct tbk_book *book = &tbk_default_book; book; book = book->next)
        tbk_book_each_stack(book, function);
}

static void lock_stack(struct stack *stack)
{
    pthread_mutex_lock(&stack->lock);
}

static void unlock_stack(struct stack *stack)
{
    pthread_mutex_unlock(&stack->lock);
}

static void adapt_to_child(struct stack *stack)
{
    stack->orphaned = SHARED_GET(stack->writing);
    stack->readings_valid = 0; /* a child's counters start again */
}

/* A child inherits the locks but not the threads that hold them, so fork waits for them all. */
static void lock_all(void)
{
    pthread_mutex_lock(&locks[LOCK_BOOK]);
    each_stack(lock_stack);
    for (int lock = LOCK_BOOK + 1; lock < LOCK_COUNT; lock++)
        pthread_mutex_lock(&locks[lock]);
}

static void unlock_all(void)
{
    each_stack(unlock_stack);
    for (int lock = 0; lock < LOCK_COUNT; lock++)
        pthread_mutex_unlock(&locks[lock]);
}

static void unlock_all_in_child(void)
{
    each_stack(adapt_to_child);
    unlock_all();
}

static void prepare(void)
{
    for (int lock = 0; lock < LOCK_COUNT; lock++)
        pthread_mutex_init(&locks[lock], NULL);
    pthread_atfork(lock_all, unlock_all, unlock_all_in_child);
}

void tbk_lock(enum lock lock)
{
    pthread_once(&prepared, prepare);
    pthread_mutex_lock(&locks[lock]);
    if (lock == LOCK_BOOK)
        SHARED_SET(book_holder, pthread_self());
}

bool tbk_holds_book_lock(void)
{
    return SHARED_GET(book_holder) == pthread_self();
}

void tbk_unlock(enum lock lock)
{
    if (lock == LOCK_BOOK)
        SHARED_SET(book_holder, 0);
    pthread_mutex_unlock(&locks[lock]);
}
