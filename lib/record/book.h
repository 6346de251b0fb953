/* The book: all that the process has recorded, and whether it is recording. */
#ifndef TBK_RECORD_BOOK_H
#define TBK_RECORD_BOOK_H

#include <time.h>

#include "private.h"
#include "profile/profile.h"
#include "record/stack.h"

/* Under LOCK_BOOK, but the first four may be read atomically without it. */
struct book {
    bool begun;  /* by a tbk_start_timing, with recording not switched off */
    bool timing; /* begun, and not halted */
    uint64_t resets;
    enum mpi_watch mpi_watch;
    const char *const *mpi_functions;
    bool unasked; /* timing is on for `timebook run`, until the program asks for it */
    bool strict;
    bool incomplete;
    uint64_t nesting; /* tbk_start_timing less tbk_stop_timing */
    time_t date;
    struct orders orders;
    struct stack *stacks;
    struct stack *timing_stack;
    struct profile *ended_threads; /* their sheet "threads" and their charges, in ticks */
};

extern struct book tbk_book;

static inline bool book_has_begun(void)
{
    return __atomic_load_n(&tbk_book.begun, __ATOMIC_ACQUIRE);
}

static inline bool book_is_timing(void)
{
    return __atomic_load_n(&tbk_book.timing, __ATOMIC_ACQUIRE);
}

static inline uint64_t book_resets(void)
{
    return SHARED_GET(tbk_book.resets);
}

/* Whether the clock may still be replaced, though it is settled. If so, this halts the books. */
bool tbk_book_give_up_clock(void);

/* The calling thread's stack, which is made if need be; NULL without memory. The book has begun. */
struct stack *tbk_book_own_stack(void);

#endif
