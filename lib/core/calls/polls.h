/* A poll can cost less than timing it would. So while polls follow each other closely and find
 * nothing, one in many is timed, and stands for those up to the next. Those are only counted down,
 * and charged together by ledger_settle.
 *
 * If much more time passes between two timed polls than expected, nothing shows whether a poll or
 * the program took it. It counts as work, except for the transfer that a successful poll may have
 * made. Every poll is timed while such time is more than 10 ms plus 2% of the run. */
#ifndef TBK_CALLS_POLLS_H
#define TBK_CALLS_POLLS_H

#include "core/books/stack.h"
#include "core/calls/caller.h"

#define UNTIMED_POLL (NO_CALL - 1)

/* Ends a poll that tbk_private_call_begin began, or with UNTIMED_POLL one that was skipped. The key
 * is for struct polling. */
TBK_API void tbk_private_poll_end(uint64_t start, call_id id, bool has_found, uint64_t size,
                                  uintptr_t key);

/* Counts a poll as one that finds nothing, unless it must be timed. Then it returns NULL. */
TBK_API struct caller *tbk_private_skip_poll(call_id id);

/* The rest is compiled into libtimebook-pmpi, since even a call would cost too much. */

/* From a wrapper's number and its return address. */
ALWAYS_INLINE uintptr_t poll_key(uint32_t wrapper, const void *address)
{
    return (uintptr_t)address ^ (uintptr_t)wrapper << 47;
}

/* Returns the caller, or NULL if the poll must be timed. */
ALWAYS_INLINE struct caller *try_skip_poll(const struct stack *stack, struct caller *caller,
                                           struct polling *polling)
{
    if (UNLIKELY(caller->call != IN_NO_CALL || SHARED_GET(stack->mode) != MODE_COUNTER ||
                 polling->to_skip == 0))
        return NULL;
    shared_add_32(&polling->to_skip, UINT32_MAX);
    SHARED_SET(caller->call, IN_UNTIMED_POLL);
    return caller;
}

/* Whatever moves a charge, or opens or closes a frame, also moves the journal's time. */
ALWAYS_INLINE struct caller *skip_if_checked(const struct stack *stack, struct caller *caller,
                                             struct polling *polling)
{
    return LIKELY(polling->checked_at == stack->ledger.journal.now)
               ? try_skip_poll(stack, caller, polling)
               : NULL;
}

/* As tbk_private_skip_poll, where that has just succeeded. Most loops poll at one site. */
ALWAYS_INLINE struct caller *try_skip_poll_again(uintptr_t key)
{
    struct stack *stack = tbk_private_thread_stack;
    struct caller *caller = caller_of(&stack->ledger);
    if (UNLIKELY(!caller))
        return NULL;
    if (LIKELY(caller->pollings->key == key))
        return skip_if_checked(stack, caller, caller->pollings);
    for (struct polling *own = caller->pollings + 1; own < caller->pollings + POLLING_SITES; own++)
        if (own->key == key)
            return skip_if_checked(stack, caller, own);
    return NULL;
}

ALWAYS_INLINE void end_empty_poll(struct caller *caller)
{
    SHARED_SET(caller->call, IN_NO_CALL);
}

#endif
