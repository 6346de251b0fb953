#include "record/probes.h"

#include <sys/mman.h>

#include "profile/core_sheets.h"
#include "profile/probe_sheets.h"
#include "record/lanes.h"

/* By leaf. Those with counts form a list, which the entry of leaf 0 heads. It is mapped, so that a
 * handler can make it and only pages in use take memory. */
struct fresh_probes {
    struct fresh_leaf {
        uint64_t count, nanoseconds;
        uint32_t next;
        bool is_listed;
    } leaves[MAX_PROBE_NODES];
};

static struct fresh_probes *table_of(struct stack *stack)
{
    struct fresh_probes *table = __atomic_load_n(&stack->fresh_probes, __ATOMIC_ACQUIRE);
    if (table)
        return table;
    struct fresh_probes *made = mmap(NULL, sizeof *made, PROT_READ | PROT_WRITE,
                                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (made == MAP_FAILED)
        return NULL;
    if (__atomic_compare_exchange_n(&stack->fresh_probes, &table, made, false, __ATOMIC_SEQ_CST,
                                    __ATOMIC_SEQ_CST))
        return made;
    munmap(made, sizeof *made);
    return table;
}

/* A thread with no frame of its own, such as an OpenMP worker, works for the timing thread's. */
static struct stack *stack_to_charge(void)
{
    const struct lane *lane = tbk_own_default_lane();
    if (lane && (lane->running->ledger.journal.depth > 0 || lane == tbk_default_book.timing_lane))
        return lane->running;
    return tbk_default_book.timing_lane->own;
}

void tbk_private_charge_probe(uint32_t number, uint64_t nanoseconds)
{
    struct stack *stack = book_has_begun(&tbk_default_book) ? stack_to_charge() : NULL;
    struct fresh_probes *table = stack ? table_of(stack) : NULL;
    if (!table)
        return;
    struct fresh_leaf *leaf = &table->leaves[number];
    __atomic_fetch_add(&leaf->nanoseconds, nanoseconds, __ATOMIC_SEQ_CST);
    __atomic_fetch_add(&leaf->count, 1, __ATOMIC_SEQ_CST);
    if (!__atomic_exchange_n(&leaf->is_listed, true, __ATOMIC_SEQ_CST)) {
        uint32_t first = SHARED_GET(table->leaves[0].next);
        do
            SHARED_SET(leaf->next, first);
        while (!__atomic_compare_exchange_n(&table->leaves[0].next, &first, number, true,
                                            __ATOMIC_SEQ_CST, __ATOMIC_RELAXED));
    }
    stack_set_gate(stack, GATE_SHUT);
}

static void charge(struct ledger *ledger, uint32_t number, uint64_t count, uint64_t nanoseconds)
{
    uint64_t depth = ledger->journal.depth;
    struct charge *charge = tbk_charges_waiting(&ledger->charges, depth, PROBE_KIND | number);
    ledger->incomplete |= !charge;
    if (!charge)
        return;
    ledger_frame(ledger, depth)->tag |= TAG_CHARGED;
    charge->calls += count;
    charge->bytes += nanoseconds;
}

void tbk_probes_take(struct stack *stack, struct ledger *ledger)
{
    struct fresh_leaf *leaves = SHARED_GET(stack->fresh_probes)->leaves;
    for (uint32_t number = __atomic_exchange_n(&leaves[0].next, 0, __ATOMIC_SEQ_CST), next;
         number != 0; number = next) {
        next = SHARED_GET(leaves[number].next);
        __atomic_store_n(&leaves[number].is_listed, false, __ATOMIC_SEQ_CST);
        uint64_t count = __atomic_exchange_n(&leaves[number].count, 0, __ATOMIC_SEQ_CST);
        uint64_t nanoseconds =
            __atomic_exchange_n(&leaves[number].nanoseconds, 0, __ATOMIC_SEQ_CST);
        if (ledger)
            charge(ledger, number, count, nanoseconds);
    }
}

void tbk_probes_copy(const struct stack *stack, struct ledger *copy)
{
    const struct fresh_leaf *leaves = SHARED_GET(stack->fresh_probes)->leaves;
    for (uint32_t number = __atomic_load_n(&leaves[0].next, __ATOMIC_ACQUIRE); number != 0;
         number = SHARED_GET(leaves[number].next))
        charge(copy, number, SHARED_GET(leaves[number].count),
               SHARED_GET(leaves[number].nanoseconds));
}

bool tbk_probes_are_fresh(const struct stack *stack)
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    return SHARED_GET(SHARED_GET(stack->fresh_probes)->leaves[0].next) != 0;
}

void tbk_probes_release(struct stack *stack)
{
    if (stack->fresh_probes)
        munmap(stack->fresh_probes, sizeof *stack->fresh_probes);
}

void tbk_probes_add_thread(struct profile *totals, const struct settled *settled)
{
    const struct charge *charge;
    for (uint64_t at = 0; (charge = charges_next(&settled->ledger->charges, &at, PROBE_KIND));) {
        struct number_key leaf = number_key(charge->kind & ~PROBE_KIND);
        const char *keys[] = {charge->owner != NO_SLOT ? settled->names[charge->owner] : MISC_NAME,
                              leaf.text};
        struct row row = tbk_profile_own_row(
            totals, tbk_profile_sheet(totals, &tbk_charged_leaves_schema), NO_ROW, keys);
        row_add(row, PROBE_COUNT, (double)charge->calls);
        row_add(row, PROBE_SECONDS, (double)charge->bytes);
    }
}

void tbk_private_watch_probes(const struct probe_hooks *hooks)
{
    __atomic_store_n(&tbk_process.probe_hooks, hooks, __ATOMIC_RELEASE);
}
