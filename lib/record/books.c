/* Books other than the default one. */
#include <stdlib.h>

#include "record/book_lock.h"
#include "record/lanes.h"
#include "record/locks.h"
#include "record/meters.h"
#include "record/misuse.h"

tbk_book *tbk_book_create(const char *name)
{
    if (is_reentered())
        return NULL;
    struct tbk_book *book = malloc(sizeof *book);
    if (!book)
        return NULL;
    *book = (struct tbk_book)NEW_BOOK(book);
    if (!name || snprintf(book->name, sizeof book->name, "%s", name) >= (int)sizeof book->name) {
        tbk_misuse(name ? MISUSE_LONG_NAME : MISUSE_BAD_ARGUMENT, TBK_NONE);
        free(book);
        return NULL;
    }
    tbk_lock(LOCK_BOOK);
    book->next = tbk_default_book.next;
    book->link = &tbk_default_book.next;
    if (book->next)
        book->next->link = &book->next;
    tbk_default_book.next = book;
    tbk_unlock(LOCK_BOOK);
    return book;
}

/* A thread always has a lane in the default book to go back to. */
static int use(struct tbk_book *book)
{
    struct lane *lane = tbk_own_lane(&tbk_default_book) ? tbk_own_lane(book) : NULL;
    if (!lane)
        return TBK_ERR_MEMORY;
    current_book()->threads -= current_book() != &tbk_default_book;
    book->threads += book != &tbk_default_book;
    tbk_current_stack = lane->running;
    return 0;
}

int tbk_use_book(tbk_book *book, tbk_book **previous)
{
    if (previous)
        *previous = current_book() == &tbk_default_book ? NULL : current_book();
    if (is_reentered())
        return TBK_ERR_STATE;
    tbk_lock_books();
    int status = use(book ? book : &tbk_default_book);
    tbk_unlock(LOCK_BOOK);
    if (tbk_current_stack && tbk_current_stack->readings_valid != meters_count())
        tbk_catch_up_meters();
    return status;
}

int tbk_book_destroy(tbk_book *book)
{
    if (!book)
        return 0;
    if (is_reentered())
        return TBK_ERR_STATE;
    tbk_lock(LOCK_BOOK);
    bool is_current = current_book() == book;
    if (book->threads > is_current || book->coroutines > 0) {
        tbk_unlock(LOCK_BOOK);
        return TBK_ERR_STATE;
    }
    if (is_current)
        use(&tbk_default_book);
    *book->link = book->next;
    if (book->next)
        book->next->link = book->link;
    while (book->spare_lane.next_in_book)
        tbk_lane_destroy(book->spare_lane.next_in_book);
    tbk_lanes_forget_past(book);
    tbk_unlock(LOCK_BOOK);
    tbk_series_release(&book->series);
    tbk_tree_release(&book->misuse);
    tbk_profile_release(book->latest.profile);
    free(book);
    return 0;
}
