#include "core/calls/polls.h"

#include "core/base/environment.h"
#include "core/books/book.h"
#include "core/calls/caller.h"
#include "core/os/clock.h"
#include "sheets/mpi/sheets.h"

/* Polls are close if they are at most so many clock reads apart: beyond that, timing them all costs
 * under 2%. */
enum { CLOSE_READS = 100 };

/* The longer a loop has polled in vain, the fewer of its polls are timed. So one that spins and
 * then begins to sleep is soon noticed. Both ends are prime, lest they beat with MPI's periods.
 * Nothing is gained once the timed polls are so many clock reads apart. */
enum { ENOUGH_READS = 2500 };
enum { FIRST_ONE_IN = 61, LAST_ONE_IN = 1021, IN_VAIN_PER_SKIPPED = 2 };
enum { MOST_IN_VAIN = (LAST_ONE_IN - FIRST_ONE_IN) * IN_VAIN_PER_SKIPPED };

static bool is_too_much_unexplained(const struct caller *caller, uint64_t now)
{
    enum { SHORT_CALLS_IN_10_MS = 200 };
    return caller->unexplained > now / 50 + SHORT_CALLS_IN_10_MS * caller->short_call;
}

static uint32_t skipped(const struct polling *polling)
{
    return polling->planned - polling->to_skip;
}

/* NULL if the site has none. */
static struct polling *polling_of(struct caller *caller, call_id id)
{
    for (struct polling *own = caller->pollings; own < caller->pollings + POLLING_SITES; own++)
        if (own->id == id)
            return own;
    return NULL;
}

static struct charge *charge_of(const struct ledger *ledger, const struct polling *polling)
{
    return charge_if_at(&ledger->charges.waiting, polling->charge,
                        (struct charge_key){polling->kind, call_site(polling->id)}, polling->depth);
}

/* The count is -1 where a poll was charged while it ran, and has then found something. */
static void settle(struct ledger *ledger)
{
    struct caller *caller = caller_of(ledger);
    for (struct polling *own = caller->pollings; own < caller->pollings + POLLING_SITES; own++) {
        uint64_t polls = (uint64_t)own->uncharged_from - own->to_skip,
                 ticks = polls * own->ticks_each;
        struct charge *charge = polls != 0 ? charge_of(ledger, own) : NULL;
        SHARED_SET(own->uncharged_from, own->to_skip);
        SHARED_SET(own->checked_at, NO_CALL);
        if (!charge || (int64_t)(charge->sums[CHARGED_TICKS] + ticks) < 0)
            continue;
        SHARED_ADD(charge->sums[CHARGED_CALLS], polls);
        SHARED_ADD(charge->sums[CHARGED_TICKS], ticks);
        SHARED_ADD(caller->ticks_at[own->depth], ticks);
        SHARED_ADD(caller->ticks_in_calls, ticks);
    }
    SHARED_SET(ledger->settle, NULL);
    SHARED_ADD(ledger->charges.writes, 1);
}

struct caller *tbk_private_skip_poll(call_id id)
{
    struct stack *stack = tbk_thread_stack;
    struct ledger *ledger = &stack->ledger;
    struct caller *caller = caller_of(ledger);
    struct polling *polling = caller ? polling_of(caller, id) : NULL;
    if (!polling || polling->depth != ledger->journal.depth || !charge_of(ledger, polling) ||
        !try_skip_poll(stack, caller, polling))
        return NULL;
    polling->checked_at = ledger->journal.now;
    SHARED_SET(ledger->settle, settle);
    return caller;
}

/* The ticks since the stack last knew the time, beyond what the skipped polls explain. */
static uint64_t excess_until(const struct stack *stack, const struct polling *polling, uint64_t now)
{
    uint64_t expected = polling->timed_at + skipped(polling) * polling->period;
    uint64_t known = stack->ledger.journal.now > expected ? stack->ledger.journal.now : expected;
    return now > known ? now - known : 0;
}

static uint64_t at_most_a_transfer(uint64_t ticks, uint64_t size)
{
    struct callers_environment callers = tbk_environment_enter();
    volatile uint64_t transfer =
        (uint64_t)(transfer_seconds((double)size) * tbk_clock_ticks_per_second());
    tbk_environment_leave(&callers);
    return ticks < transfer ? ticks : transfer;
}

/* Makes up the start of an untimed poll that has found something. */
static uint64_t estimate_start(const struct stack *stack, struct caller *caller,
                               const struct polling *polling, uint64_t size)
{
    uint64_t now = counter_read() - stack->offset;
    uint64_t ticks = excess_until(stack, polling, now);
    if (ticks > caller->short_call)
        ticks = at_most_a_transfer(ticks, size);
    SHARED_SET(caller->call_began, now - ticks);
    __atomic_store_n(&caller->call, IN_FIRST_FUNCTION + polling->id, __ATOMIC_RELEASE);
    return now - ticks;
}

static void plan(struct polling *polling, uint32_t polls)
{
    polling->planned = polling->to_skip = polling->uncharged_from = polls;
}

/* After a timed poll that found nothing, and took these ticks. */
static void plan_skipping(struct stack *stack, struct caller *caller, struct polling *polling,
                          struct charge_key key, uint64_t ticks)
{
    struct ledger *ledger = &stack->ledger;
    uint64_t now = ledger->journal.now;
    const struct charge *charge = charges_find_waiting(
        &ledger->charges, ledger->charges.waiting.count, ledger->journal.depth, key);
    if (!charge || polling->period >= CLOSE_READS * caller->read_cost ||
        is_too_much_unexplained(caller, now) || stack->book != &tbk_default_book)
        return;
    ticks -= ticks > caller->read_cost ? caller->read_cost : 0;
    polling->ticks_each = ticks < polling->period ? ticks : polling->period;
    polling->charge = (uint32_t)(charge - ledger->charges.waiting.all);
    polling->kind = key.kind;
    polling->depth = ledger->journal.depth;
    plan(polling, FIRST_ONE_IN - 1 + polling->in_vain / IN_VAIN_PER_SKIPPED);
}

/* The loop around the polls. It counts as work, but the verdict may find that it was waiting. */
static void note_gaps(struct caller *caller, const struct polling *polling)
{
    if (polling->period < CLOSE_READS * caller->read_cost && polling->period > polling->ticks_each)
        SHARED_ADD(caller->between_polls,
                   skipped(polling) * (polling->period - polling->ticks_each));
}

/* The first place that no loop holds, or NULL. A loop that has ended leaves polls to skip, which
 * never come. */
static struct polling *add_polling(struct caller *caller, call_id id, uint64_t now)
{
    for (struct polling *own = caller->pollings; own < caller->pollings + POLLING_SITES; own++)
        if (now - own->timed_at >= own->period * 2 * (own->planned + 1) || own->to_skip == 0) {
            SHARED_ADD(caller->untimed, skipped(own));
            *own = (struct polling){.id = id, .timed_at = own->timed_at};
            return own;
        }
    return NULL;
}

void tbk_private_poll_end(uint64_t start, call_id id, bool has_found, uint64_t size, uintptr_t key)
{
    struct stack *stack = tbk_thread_stack;
    struct caller *caller = caller_of(&stack->ledger);
    struct polling *polling = caller ? polling_of(caller, id) : NULL;
    bool was_timed = start != UNTIMED_POLL;
    uint64_t excess = 0;
    if (polling && !was_timed) {
        polling->to_skip++;
        SHARED_SET(stack->ledger.settle, settle);
    } else if (caller && !was_timed) { /* it began on another stack */
        SHARED_SET(caller->call_began, start);
    }
    if (polling && (skipped(polling) > 0 || !was_timed)) {
        excess = excess_until(stack, polling, was_timed ? start : counter_read() - stack->offset);
        SHARED_ADD(caller->unexplained, excess > caller->short_call ? excess : 0);
        start = was_timed ? start : estimate_start(stack, caller, polling, size);
    }
    tbk_private_call_end(start, id, 0, size);
    if (!caller) /* a callback has switched stacks */
        return;
    uint64_t now = stack->ledger.journal.now;
    caller->in_vain_until = has_found ? 0 : now;
    if (!polling && (has_found || !(polling = add_polling(caller, id, now))))
        return;
    uint32_t in_vain = polling->in_vain + skipped(polling) + 1;
    if (skipped(polling) * polling->period > ENOUGH_READS * caller->read_cost)
        in_vain = polling->in_vain - polling->in_vain / 8;
    polling->in_vain = has_found || excess > caller->short_call ? 0
                       : in_vain < MOST_IN_VAIN                 ? in_vain
                                                                : MOST_IN_VAIN;
    polling->key = key;
    note_gaps(caller, polling);
    polling->period = (now - polling->timed_at) / (skipped(polling) + 1);
    SHARED_ADD(caller->untimed, skipped(polling));
    plan(polling, 0);
    if (was_timed && !has_found)
        plan_skipping(stack, caller, polling, call_key(id, size), now - start);
    polling->timed_at = now;
}
