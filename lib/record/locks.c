#include "record/locks.h"

#include <pthread.h>

#include "record/book.h"

static pthread_mutex_t locks[LOCK_COUNT];
static pthread_once_t prepared = PTHREAD_ONCE_INIT;

/* A child inherits the locks but not the threads that hold them, so fork waits for them all. */
static void lock_all(void)
{
    pthread_mutex_lock(&locks[LOCK_BOOK]);
    for (struct stack *stack = tbk_book.stacks; stack; stack = stack->next)
        pthread_mutex_lock(&stack->lock);
    for (int lock = LOCK_BOOK + 1; lock < LOCK_COUNT; lock++)
        pthread_mutex_lock(&locks[lock]);
}

static void unlock_all(void)
{
    for (struct stack *stack = tbk_book.stacks; stack; stack = stack->next)
        pthread_mutex_unlock(&stack->lock);
    for (int lock = 0; lock < LOCK_COUNT; lock++)
        pthread_mutex_unlock(&locks[lock]);
}

static void unlock_all_in_child(void)
{
    for (struct stack *stack = tbk_book.stacks; stack; stack = stack->next)
        stack->orphaned = stack != tbk_current_stack;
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
}

void tbk_unlock(enum lock lock)
{
    pthread_mutex_unlock(&locks[lock]);
}
