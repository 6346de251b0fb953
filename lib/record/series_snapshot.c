#include "record/series_snapshot.h"

#include <math.h>

#include "record/locks.h"

struct snapshot {
    struct profile *profile;
    double ticks_per_second;
    const struct series *series;
    const char *account;
};

static double seconds_of(const struct snapshot *snapshot, struct span span)
{
    return (double)span.ticks / snapshot->ticks_per_second + span.seconds;
}

static void add_sums(const struct snapshot *snapshot, struct row row,
                     const struct sample_sums *sums)
{
    if (!row.values)
        return;
    double timed_items = (double)sums->timed_items + 0x1p64 * (double)sums->timed_items_carry;
    double timed_seconds = seconds_of(snapshot, sums->timed);
    row_add(row, SAMPLES_COUNT, (double)sums->samples);
    row_add(row, SAMPLES_ITEMS, timed_items + sums->untimed_items);
    row_add(row, SAMPLES_SECONDS, timed_seconds + seconds_of(snapshot, sums->idle));
    row_add(row, SAMPLES_TIMED_ITEMS, timed_items);
    row_add(row, SAMPLES_TIMED_SECONDS, timed_seconds);
    row_add(row, SAMPLES_DEVICE_SECONDS, sums->device_seconds);
    row_add(row, SAMPLES_DEVICE_TIMED_ITEMS, sums->device_timed_items);
    row_add(row, SAMPLES_DEVICE_TIMED_SECONDS, sums->device_timed_seconds);
    double most = fmax(sums->most_per_tick * snapshot->ticks_per_second, sums->most_per_second);
    tbk_row_set(row, SAMPLES_MAX_SPEED,
                fmax(most, sheet_number(row.sheet, row.index, SAMPLES_MAX_SPEED)));
    tbk_values_divide(&row.sheet->schema, row.values);
}

static struct row row_of(const struct snapshot *snapshot, const struct schema *schema,
                         const char *second_key, const char *third_key)
{
    return tbk_profile_own_row(snapshot->profile, tbk_profile_sheet(snapshot->profile, schema),
                               NO_ROW, (const char *[]){snapshot->account, second_key, third_key});
}

/* The bins are there already. */
static void add_totals(const struct snapshot *snapshot)
{
    const struct series *series = snapshot->series;
    struct row row = row_of(snapshot, &tbk_series_schema, series->unit, NULL);
    tbk_row_set(row, SERIES_DEVICE_MISSED, (double)series->device_missed);
    for (uint32_t bin = 0; bin < BINS; bin++)
        if (series->bins[bin].samples > 0)
            add_sums(snapshot, row, &series->bins[bin]);
    if (!row.values)
        return;
    double items = sheet_number(row.sheet, row.index, SAMPLES_TIMED_ITEMS), longest = 0;
    for (uint32_t seat = 0; seat < series->seat_count; seat++)
        longest = fmax(longest, seconds_of(snapshot, series->seats[seat]));
    if (tbk_series_is_on_device(snapshot->profile, snapshot->account)) {
        /* Samples that missed their device time are taken to be as fast as the rest. */
        double seen = sheet_number(row.sheet, row.index, SAMPLES_DEVICE_TIMED_ITEMS);
        items =
            series->device_missed > 0 ? sheet_number(row.sheet, row.index, SAMPLES_ITEMS) : seen;
        longest = sheet_number(row.sheet, row.index, SAMPLES_DEVICE_TIMED_SECONDS) * (items / seen);
    }
    tbk_row_set(row, SERIES_JOB_ITEMS, items);
    tbk_row_set(row, SERIES_LONGEST_SECONDS, longest);
    tbk_row_set(row, SERIES_RANK_SPEED, quotient_of(items, longest));
    tbk_values_divide(&row.sheet->schema, row.values);
}

static void add_parts(const struct snapshot *snapshot)
{
    const struct series *series = snapshot->series;
    for (uint32_t bin = 0; bin < BINS; bin++)
        if (series->bins[bin].samples > 0)
            add_sums(snapshot, row_of(snapshot, &tbk_bins_schema, number_key(bin).text, NULL),
                     &series->bins[bin]);
    for (uint32_t bucket = 0; bucket < series->course_size && series->course[bucket].samples > 0;
         bucket++) {
        struct row row =
            row_of(snapshot, &tbk_course_schema, number_key(bucket_first(bucket)).text, NULL);
        tbk_row_set(row, COURSE_WIDTH, (double)bucket_width(bucket));
        add_sums(snapshot, row, &series->course[bucket]);
    }
}

static void add_values(const struct snapshot *snapshot)
{
    const struct series *series = snapshot->series;
    for (uint32_t index = 0; index < series->value_count; index++) {
        const struct series_value *value = &series->values[index];
        struct row row = row_of(snapshot, &tbk_values_schema, value->name, value->unit);
        tbk_row_set(row, VALUE_SAMPLES, (double)series->samples);
        tbk_row_set(row, VALUE_SUM, value->sum);
        tbk_row_set(row, VALUE_AVERAGED, value->rule == TBK_AVERAGED);
        if (row.values)
            tbk_values_divide(&row.sheet->schema, row.values);
    }
}

void tbk_series_snapshot(struct profile *profile, struct book_series *all, double ticks_per_second)
{
    tbk_lock(LOCK_SERIES);
    tbk_series_empty_inboxes(all);
    for (const struct series *series = all->first; series; series = series->next) {
        if (!series->is_used)
            continue;
        struct snapshot snapshot = {profile, ticks_per_second, series,
                                    tbk_account_name(series->account)};
        add_parts(&snapshot);
        add_totals(&snapshot);
        add_values(&snapshot);
    }
    profile->incomplete |= all->incomplete;
    tbk_unlock(LOCK_SERIES);
}
