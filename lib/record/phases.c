#include <timebook/phases.h>

#include "profile/environment.h"
#include "record/clock.h"
#include "record/frames.h"
#include "record/lanes.h"
#include "record/misuse.h"

static void begin_statistics(struct tbk_book *book)
{
    if (!__atomic_exchange_n(&book->has_phases, true, __ATOMIC_ACQ_REL))
        tbk_book_heed_phases(book);
}

int tbk_set_phase(tbk_phase phase)
{
    if (is_reentered())
        return TBK_ERR_STATE;
    if ((unsigned)phase >= PHASES)
        return tbk_misuse(MISUSE_BAD_ARGUMENT, TBK_NONE);
    SHARED_SET(current_book()->phase, (int)phase);
    begin_statistics(current_book());
    return 0;
}

static int add_call(tbk_account account, double seconds, int64_t bytes)
{
    struct stack *stack = tbk_own_stack();
    if (!stack)
        return TBK_ERR_MEMORY;
    tbk_stack_enter(stack, tbk_clock_ticks());
    uint32_t slot = tbk_frames_slot(stack, account);
    struct phase_moments *phases =
        slot == NO_SLOT ? NULL : tbk_details_phases(&stack->ledger.details, slot);
    if (phases) {
        struct call_moments *calls = &phases->added[SHARED_GET(stack->book->phase)];
        moments_add(&calls->time, seconds);
        call_moments_pair(calls, seconds, (double)bytes);
    }
    stack->ledger.incomplete |= !phases;
    tbk_stack_leave(stack);
    return phases ? 0 : TBK_ERR_MEMORY;
}

int tbk_add_call(tbk_account account, double seconds, int64_t bytes)
{
    if (is_reentered())
        return TBK_ERR_STATE;
    if (account == TBK_WHOLE || !tbk_accounts_claim(account))
        return tbk_misuse(MISUSE_INVALID_ACCOUNT, account);
    if (!is_duration(seconds))
        return tbk_misuse(MISUSE_BAD_ARGUMENT, account);
    struct callers_environment callers = tbk_environment_enter();
    begin_statistics(current_book());
    int status = book_is_timing(current_book()) ? add_call(account, seconds, bytes) : 0;
    tbk_environment_leave(&callers);
    return status;
}

int tbk_set_order(tbk_account account, int place)
{
    if (is_reentered())
        return TBK_ERR_STATE;
    if (place < 0)
        return tbk_misuse(MISUSE_BAD_ARGUMENT, account);
    return tbk_accounts_set_place(account, place) ? 0 : tbk_misuse(MISUSE_INVALID_ACCOUNT, account);
}
