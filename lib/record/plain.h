/* What makes a step plain, so that it needs none of the rules of tbk_stop. */
#ifndef TBK_RECORD_PLAIN_H
#define TBK_RECORD_PLAIN_H

#include "record/stack.h"

/* Not positive unless the hot path may use the account. */
ALWAYS_INLINE int32_t hot_slot(const struct stack *stack, tbk_account account)
{
    return LIKELY((uint32_t)account < ACCOUNT_LIMIT) ? stack->slots[(uint32_t)account] : 0;
}

ALWAYS_INLINE bool steps_back(const struct stack *stack, uint64_t now)
{
    return (int64_t)(now - stack->ledger.journal.now) < 0;
}

ALWAYS_INLINE bool may_close(const struct stack *stack, uint32_t named, int32_t slot, uint64_t now)
{
    return LIKELY(slot > 0) && LIKELY(!steps_back(stack, now)) &&
           LIKELY(named == NO_SLOT || named == (uint32_t)slot);
}

#endif
