/* Frames in a book that is not the current one, for -finstrument-functions. */
#include "record/book_lock.h"
#include "record/lanes.h"
#include "record/locks.h"

static struct stack *make_stack(struct tbk_book *book)
{
    tbk_lock_books();
    struct lane *lane = tbk_own_lane(&tbk_default_book) ? tbk_own_lane(book) : NULL;
    if (lane)
        lane->thread->for_functions = lane->own;
    book->incomplete |= !lane;
    tbk_unlock(LOCK_BOOK);
    return lane ? lane->own : NULL;
}

/* The library calls the allocator, which may be instrumented, under its locks. */
bool tbk_private_is_calling_back(void)
{
    return is_reentered();
}

void tbk_private_function_frame(tbk_book *book, tbk_account account, bool opens)
{
    struct stack *stack = tbk_current_stack ? tbk_current_stack->lane->thread->for_functions : NULL;
    stack = stack ? stack : make_stack(book);
    if (!stack)
        return;
    struct stack *programs = tbk_current_stack;
    SHARED_SET(tbk_current_stack, stack);
    if (opens)
        tbk_start_as(account);
    else
        tbk_stop(account);
    SHARED_SET(tbk_current_stack, programs);
}

void tbk_private_keep_book(tbk_book *book)
{
    tbk_lock(LOCK_BOOK);
    book->threads++;
    tbk_unlock(LOCK_BOOK);
}
