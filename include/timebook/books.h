/* Separate books, for a library or for one solver of a coupled code. All other calls work on the
 * calling thread's current book: it has its own start and stop of timing, frames, phase, misuse and
 * collected profile. Accounts, meters, labels and the clock belong to the process. */
#ifndef TIMEBOOK_BOOKS_H
#define TIMEBOOK_BOOKS_H

#include <timebook.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tbk_book tbk_book;

/* A book in which timing has not started. The name, of up to 63 bytes, goes into its reports'
 * titles. NULL on failure. */
TBK_API tbk_book *tbk_book_create(const char *name);

/* Makes a book current on this thread; NULL is the process's default book. Open frames in other
 * books run on meanwhile. `previous`, unless NULL, gets the book to go back to. */
TBK_API int tbk_use_book(tbk_book *book, tbk_book **previous);

/* Drops the book and its figures. If it is current on this thread, the default book becomes so.
 * Gives TBK_ERR_STATE while it is current on another thread or has coroutines. NULL is accepted. */
TBK_API int tbk_book_destroy(tbk_book *book);

#ifdef TBK_DISABLE
TBK_API tbk_book *tbk_book_create(const char *name TBK_UNUSED_)
{
    return TBK_HANDLE_(tbk_book);
}

TBK_API int tbk_use_book(tbk_book *book TBK_UNUSED_, tbk_book **previous)
{
    if (previous)
        *previous = TBK_NULL_;
    return 0;
}

TBK_API int tbk_book_destroy(tbk_book *book TBK_UNUSED_)
{
    return 0;
}
#endif

#ifdef __cplusplus
}
#endif

#endif
