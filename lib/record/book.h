/* A book: what has been recorded in it, and whether it is recording. */
#ifndef TBK_RECORD_BOOK_H
#define TBK_RECORD_BOOK_H

#include <time.h>
#include <timebook/books.h>
#include <timebook/phases.h>

#include "private.h"
#include "profile/profile.h"
#include "record/series.h"
#include "record/stack.h"

/* A thread's share of a book: its own stack, and those of the coroutines that ran on it last. */
struct lane {
    struct tbk_book *book;
    struct lane *next_in_book, *next_of_thread;
    struct lane **link_in_book, **link_of_thread; /* what points to it */
    struct thread *thread;                        /* NULL once that has ended */
    struct stack *stacks;
    struct stack *own, *running, *scheduler, *poller;
    bool has_switched;   /* to a stack other than its own */
    struct inbox *inbox; /* for its samples; or NULL */
    struct parcel *parcels;
    struct settled *departed; /* what coroutines that ended or moved on did here; or NULL */
};

/* The latest collect. Under LOCK_RESULTS. */
struct outcome {
    bool exists;
    uint64_t resets; /* a later reset makes it stale */
    int status;
    struct profile *profile;
};

/* Under LOCK_BOOK, but the first five may be read atomically without it. */
struct tbk_book {
    bool begun;  /* by a tbk_start_timing, with recording not switched off */
    bool timing; /* begun, and not halted */
    bool has_phases;
    int phase;
    uint64_t resets;

    struct tbk_book *next, **link;
    char name[64];
    bool unasked; /* timing is on for `timebook run`, until the program asks for it */
    bool incomplete;
    uint64_t nesting; /* tbk_start_timing less tbk_stop_timing */
    uint64_t threads; /* on which it is current, unless it is the default book */
    uint64_t coroutines;
    time_t date;
    struct orders orders;
    struct lane spare_lane; /* heads the lanes; for coroutines that have no figures on any thread */
    struct lane *timing_lane;
    struct profile *ended_threads; /* their totals, in ticks and counts */

    struct book_series series;
    struct tree misuse; /* under LOCK_MISUSE */
    bool misuse_lost;
    struct outcome latest;
};

#define NEW_BOOK(own)                                                                        \
    {                                                                                        \
        .phase = TBK_PHASE_EVENT, .orders = {.halted = true}, .spare_lane = {.book = (own) } \
    }

/* It heads the list of books. */
extern struct tbk_book tbk_default_book;

/* What all books share. Under LOCK_BOOK, but the first five may be read atomically without it. */
extern struct process {
    bool any_begun;
    bool strict;
    enum mpi_watch mpi_watch;
    void (*await_devices)(void);           /* or NULL */
    const struct probe_hooks *probe_hooks; /* or NULL */
    const char *const *mpi_functions;
} tbk_process;

static inline struct tbk_book *current_book(void)
{
    return tbk_current_stack ? tbk_current_stack->book : &tbk_default_book;
}

static inline bool book_has_begun(const struct tbk_book *book)
{
    return __atomic_load_n(&book->begun, __ATOMIC_ACQUIRE);
}

static inline bool book_is_timing(const struct tbk_book *book)
{
    return __atomic_load_n(&book->timing, __ATOMIC_ACQUIRE);
}

/* Brings the series' device time up to date. No lock is held. */
static inline void await_devices(void)
{
    void (*await)(void) = __atomic_load_n(&tbk_process.await_devices, __ATOMIC_ACQUIRE);
    if (await)
        await();
}

/* Whether the clock may still be replaced, though it is settled. If so, this halts the books. */
bool tbk_book_give_up_clock(void);

/* These send stacks to the careful path, where they see the phases or meters that are now on. */
void tbk_book_heed_phases(struct tbk_book *book);
void tbk_books_heed_meters(void);

/* Calls the function on every stack of the book. LOCK_BOOK is held. */
void tbk_book_each_stack(struct tbk_book *book, void (*function)(struct stack *));

#endif
