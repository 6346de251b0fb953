/* Meters: reading them at each start and stop, and the sheets that follow. */
#include <errno.h>

#include "features/meters/counts.h"
#include "features/meters/settings.h"
#include "features/meters/sheets.h"
#include "features/meters/system_meters.h"
#include "profile/core_sheets.h"
#include "snapshot/snapshot.h"

/* What booking a frame's meters adds to a pair, in clock reads. */
#define READS_PER_PAIR 3

static void read_meters(struct stack *stack)
{
    int callers_errno = errno;
    struct counts *counts = counts_of(&stack->ledger);
    if (UNLIKELY(!counts)) {
        stack_lock(stack);
        stack_shut(stack);
        counts = tbk_counts_attach(&stack->ledger);
        stack_unlock(stack);
    }
    if (counts)
        counts->read = meters_read(counts->readings);
    errno = callers_errno;
}

/* After an interruption, what the meters counted since they were last read is not the stack's. */
static void follow_readings(struct stack *stack, struct entry entry)
{
    struct counts *counts = tbk_counts_attach(&stack->ledger);
    if (counts && entry.was_interrupted)
        counts->valid = 0;
    if (!counts || !entry.has_read)
        return;
    counts->meters = counts->read;
    counts->memory_meter = SHARED_GET(tbk_meters.memory);
    counts_follow_readings(counts);
    for (uint32_t meter = counts->valid; meter < counts->read; meter++)
        counts->offsets[meter] = counts->readings[meter] - counts->run.now[meter];
    counts->valid = stack->timeline.orders.halted ? 0 : counts->read;
}

static const struct schema meter_totals = {
    .name = "meter totals",
    .key_count = 3,
    .columns = {{.kind = COLUMN_SUM}, {.kind = COLUMN_SUM}},
    .column_count = METER_COLUMNS,
};

static void add_account(struct profile *totals, const struct counts *counts, const char *name,
                        tbk_account account, uint32_t slot)
{
    for (uint32_t meter = 0; meter < counts->meters; meter++) {
        struct metered counted =
            tbk_counts_of_account(counts, account, slot, meter, slot == NO_SLOT);
        const char *keys[] = {name, tbk_meters.all[meter].heading, tbk_meters.all[meter].unit};
        struct row row =
            tbk_profile_own_row(totals, tbk_profile_sheet(totals, &meter_totals), NO_ROW, keys);
        row_add(row, METER_SELF, meter_in_unit(meter, counted.self));
        row_add(row, METER_INCLUSIVE, meter_in_unit(meter, counted.inclusive));
    }
}

static void add_thread(struct profile *totals, const struct ledger_sum *sum, bool is_timing)
{
    const struct counts *counts = counts_of(sum->ledger);
    if (counts && is_timing) {
        add_account(totals, counts, WHOLE_NAME, TBK_WHOLE, NO_SLOT);
        add_account(totals, counts, MISC_NAME, TBK_MISC, NO_SLOT);
    }
    for (uint32_t slot = 1; counts && slot < sum->ledger->slots; slot++)
        if (counts_at(counts, slot) && ledger_sum_uses(sum, slot))
            add_account(totals, counts, sum->names[slot], sum->ledger->accounts[slot], slot);
}

static void add_sheets(struct snapshot *snapshot)
{
    struct profile *profile = snapshot->profile;
    const struct profile *totals = snapshot->totals;
    const char *keys[MAX_KEYS];
    const struct sheet *meters = profile_sheet_of(totals, &meter_totals);
    for (uint32_t index = 0; meters && index < meters->count; index++) {
        profile_keys(totals, meters, index, keys);
        struct row row = tbk_profile_own_row(
            profile, tbk_profile_sheet(profile, &tbk_meters_schema), NO_ROW, keys);
        for (int column = 0; column < METER_COLUMNS; column++)
            tbk_row_set(row, column, sheet_number(meters, index, column));
    }
    if (snapshot->timing && counts_of(snapshot->timing->ledger)) {
        snapshot->cost.reads_per_pair += READS_PER_PAIR;
        snapshot->cost.seconds_per_pair += 2e-9 * (double)SHARED_GET(tbk_meters.read_nanoseconds);
    }
}

static void add_peak_and_unknown(struct snapshot *snapshot)
{
    struct profile *profile = snapshot->profile;
    if (meters_count() > 0 && book_has_begun(snapshot->book))
        tbk_row_set(tbk_profile_own_row(
                        profile, tbk_profile_sheet(profile, &tbk_peak_memory_schema), NO_ROW, NULL),
                    0, tbk_peak_memory());
    tbk_meters_add_unknown(profile);
}

const struct recorder tbk_meters_recorder = {
    .prepares = tbk_meters_follow_environment,
    .reads = read_meters,
    .enters = follow_readings,
    .adds_thread = add_thread,
    .adds_sheets = add_sheets,
    .finishes = add_peak_and_unknown,
};
