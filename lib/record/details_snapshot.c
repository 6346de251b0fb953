#include "record/details_snapshot.h"

#include "profile/core_sheets.h"
#include "record/accounts.h"
#include "record/meters.h"

enum { IN_TICKS, IN_SECONDS, ACCOUNT, PHASE_TOTALS };

static const struct schema phase_totals = {
    .name = "phase totals",
    .key_count = 2,
    .columns = {[IN_TICKS] = {.kind = COLUMN_CALLS},
                [IN_SECONDS] = {.kind = COLUMN_CALLS},
                [ACCOUNT] = {.kind = COLUMN_MIN}},
    .column_count = PHASE_TOTALS,
};

static const struct schema meter_totals = {
    .name = "meter totals",
    .key_count = 3,
    .columns = {{.kind = COLUMN_SUM}, {.kind = COLUMN_SUM}},
    .column_count = METER_COLUMNS,
};

static void add_phases(struct profile *totals, const char *name, tbk_account account,
                       const struct phase_moments *phases)
{
    for (int phase = 0; phase < PHASES; phase++) {
        if (phases->frames[phase].time.count == 0 && phases->added[phase].time.count == 0)
            continue;
        struct row row =
            tbk_profile_own_row(totals, tbk_profile_sheet(totals, &phase_totals), NO_ROW,
                                (const char *[]){name, tbk_phase_names[phase]});
        if (row.values) {
            tbk_call_moments_merge(sheet_cell(row.sheet, row.index, IN_TICKS),
                                   &phases->frames[phase]);
            tbk_call_moments_merge(sheet_cell(row.sheet, row.index, IN_SECONDS),
                                   &phases->added[phase]);
            tbk_row_set(row, ACCOUNT, account);
        }
    }
}

struct metered tbk_settled_meter(const struct settled *settled, tbk_account account, uint32_t slot,
                                 uint32_t meter, bool is_timing)
{
    const struct details *details = &settled->ledger->details;
    const struct account_details *own = slot == NO_SLOT ? NULL : details_at(details, slot);
    uint64_t more = !is_timing             ? 0
                    : account == TBK_WHOLE ? tbk_details_whole(details, meter)
                    : account == TBK_MISC  ? tbk_details_outside(details, meter)
                                           : 0;
    return (struct metered){(own ? own->self[meter] : 0) + more,
                            (own ? own->inclusive[meter] : 0) + more};
}

static void add_meters(struct profile *totals, const struct settled *settled, const char *name,
                       tbk_account account, uint32_t slot, bool is_timing)
{
    for (uint32_t meter = 0; meter < settled->ledger->details.meters; meter++) {
        struct metered counted = tbk_settled_meter(settled, account, slot, meter, is_timing);
        const char *keys[] = {name, tbk_meters.all[meter].heading, tbk_meters.all[meter].unit};
        struct row row =
            tbk_profile_own_row(totals, tbk_profile_sheet(totals, &meter_totals), NO_ROW, keys);
        row_add(row, METER_SELF, meter_in_unit(meter, counted.self));
        row_add(row, METER_INCLUSIVE, meter_in_unit(meter, counted.inclusive));
    }
}

void tbk_details_add_thread(struct profile *totals, const struct settled *settled, bool is_timing)
{
    const struct ledger *ledger = settled->ledger;
    if (is_timing && ledger->details.meters > 0) {
        add_meters(totals, settled, WHOLE_NAME, TBK_WHOLE, NO_SLOT, true);
        add_meters(totals, settled, MISC_NAME, TBK_MISC, NO_SLOT, true);
    }
    for (uint32_t slot = 1; slot < ledger->slots; slot++) {
        const struct account_details *details = details_at(&ledger->details, slot);
        if (details && details->phases)
            add_phases(totals, settled->names[slot], ledger->accounts[slot], details->phases);
        if (details && settled_uses(settled, slot))
            add_meters(totals, settled, settled->names[slot], ledger->accounts[slot], slot, false);
    }
}

static void add_phase_row(struct profile *profile, const char *account, const char *phase,
                          const struct call_moments *calls, int place)
{
    struct row row = tbk_profile_own_row(profile, tbk_profile_sheet(profile, &tbk_phases_schema),
                                         NO_ROW, (const char *[]){account, phase});
    if (row.values)
        tbk_call_moments_merge(sheet_cell(row.sheet, row.index, PHASE_CALLS), calls);
    tbk_row_set(row, PHASE_ORDER, place);
}

void tbk_details_snapshot(struct profile *profile, const struct profile *totals,
                          double ticks_per_second)
{
    const char *keys[MAX_KEYS];
    const struct sheet *phases = profile_sheet_of(totals, &phase_totals);
    for (uint32_t row = 0; phases && row < phases->count; row++) {
        struct call_moments calls = *(struct call_moments *)sheet_cell(phases, row, IN_TICKS);
        tbk_call_moments_divide_time(&calls, ticks_per_second);
        tbk_call_moments_merge(&calls, sheet_cell(phases, row, IN_SECONDS));
        profile_keys(totals, phases, row, keys);
        int place = tbk_accounts_place((tbk_account)sheet_number(phases, row, ACCOUNT));
        add_phase_row(profile, keys[0], keys[1], &calls, place);
        add_phase_row(profile, keys[0], tbk_phase_names[PHASE_OF_ALL], &calls, place);
    }
    const struct sheet *meters = profile_sheet_of(totals, &meter_totals);
    for (uint32_t index = 0; meters && index < meters->count; index++) {
        profile_keys(totals, meters, index, keys);
        struct row row = tbk_profile_own_row(
            profile, tbk_profile_sheet(profile, &tbk_meters_schema), NO_ROW, keys);
        for (int column = 0; column < METER_COLUMNS; column++)
            tbk_row_set(row, column, sheet_number(meters, index, column));
    }
}
