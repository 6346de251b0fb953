#include "derived.h"

#include <stdio.h>

#include "command.h"
#include "profile/detail_sheets.h"
#include "profile/mpi_sheets.h"
#include "profile/probe_sheets.h"
#include "profile/series_sheets.h"
#include "report/verdict.h"

static const struct schema efficiency_schema = {
    .name = "efficiency",
    .count_name = "ranks",
    .columns = {{"load_balance", "fraction", .kind = COLUMN_SUM},
                {"communication", "fraction", .kind = COLUMN_SUM},
                {"parallel", "fraction", .kind = COLUMN_SUM}},
    .column_count = 3,
};

static const struct schema verdict_schema = {
    .name = VERDICT_SHEET,
    .count_name = "ranks",
    .keys = {"finding"},
    .key_count = 1,
    .columns = {{"seconds", "s", .kind = COLUMN_SUM}},
    .column_count = 1,
};

/* NULL if the file has a sheet of that name, or no room for another. */
static struct sheet *new_sheet(struct profile *profile, const struct schema *schema)
{
    bool is_free = !profile_sheet_of(profile, schema) && profile->sheet_count < MAX_SHEETS;
    return is_free ? must(tbk_profile_sheet(profile, schema)) : NULL;
}

/* The first column adds up, for keys that come again. */
static void add_row(struct profile *profile, struct sheet *sheet, const char *const *keys,
                    const double *values)
{
    if (!sheet)
        return;
    double *row = must(tbk_profile_row(profile, sheet, NO_ROW, keys).values);
    row[0] = profile->ranks;
    row[1] += values[0];
    memcpy(row + 2, values + 1, (sheet->schema.column_count - 1) * sizeof *values);
}

void add_derived_sheets(struct profile *profile)
{
    struct efficiency efficiency;
    if (tbk_profile_efficiency(profile, &efficiency))
        add_row(profile, new_sheet(profile, &efficiency_schema), NULL,
                (double[]){efficiency.load_balance, efficiency.communication, efficiency.parallel});
    struct document texts = {0};
    struct verdict verdict = tbk_verdict(&texts, profile);
    struct sheet *sheet = new_sheet(profile, &verdict_schema);
    for (size_t i = 0; i < verdict.count; i++)
        add_row(profile, sheet, &verdict.findings[i].sentence, &verdict.findings[i].seconds);
    tbk_document_release(&texts);
}

static void flatten_phases(struct profile *profile, const struct sheet *phases)
{
    static const struct schema times = {
        "time per call",      "ranks",
        {"account", "phase"}, 2,
        .column_count = 1,    .columns = {{"mean", "s per call", .kind = COLUMN_SUM}}};
    static const struct schema memories = {
        "memory per call",    "ranks",
        {"account", "phase"}, 2,
        .column_count = 1,    .columns = {{"mean", "B", .kind = COLUMN_SUM}}};
    struct sheet *time = new_sheet(profile, &times), *memory = new_sheet(profile, &memories);
    for (uint32_t row = 0; row < phases->count; row++) {
        const struct call_moments *calls = sheet_cell(phases, row, PHASE_CALLS);
        const char *keys[MAX_KEYS];
        profile_keys(profile, phases, row, keys);
        add_row(profile, time, keys, &calls->time.mean);
        add_row(profile, calls->memory.count > 0 ? memory : NULL, keys, &calls->memory.mean);
    }
}

static void flatten_meters(struct profile *profile, const struct sheet *meters)
{
    static const char *const units[][2] = {
        {"s", "meters of time"}, {"B", "meters of bytes"}, {"", "other meters"}};
    struct sheet *sheets[3];
    for (size_t i = 0; i < 3; i++) {
        struct schema schema = {
            "", "ranks",           {"account", "meter"},
            2,  .column_count = 1, .columns = {{"self, per rank", "", .kind = COLUMN_SUM}}};
        snprintf(schema.name, sizeof schema.name, "%s", units[i][1]);
        snprintf(schema.columns[0].unit, FIELD_SIZE, "%s", units[i][0]);
        sheets[i] = new_sheet(profile, &schema);
    }
    for (uint32_t row = 0; row < meters->count; row++) {
        const char *keys[MAX_KEYS];
        profile_keys(profile, meters, row, keys);
        double self = sheet_spread(meters, row, METER_SELF)->sum / profile->ranks;
        size_t kind = strcmp(keys[2], "s") == 0 ? 0 : strcmp(keys[2], "B") == 0 ? 1 : 2;
        char heading[200];
        snprintf(heading, sizeof heading, "%.80s (%.80s)", keys[1], keys[2]);
        keys[1] = kind == 2 && keys[2][0] != '\0' ? heading : keys[1];
        add_row(profile, sheets[kind], keys, &self);
    }
}

/* A column of a sheet, alone in one that diff compares. Rows without a figure are left out. */
static void flatten_speed(struct profile *profile, const struct schema *schema, int column,
                          const char *name)
{
    const struct sheet *from = profile_sheet_of(profile, schema);
    struct schema flat = {"", "ranks",           {"account", "part"},
                          2,  .column_count = 1, .columns = {{"speed", "/s", .kind = COLUMN_SUM}}};
    snprintf(flat.name, sizeof flat.name, "%s", name);
    struct sheet *sheet = NULL;
    for (uint32_t row = 0; from && row < from->count; row++) {
        const char *keys[MAX_KEYS];
        profile_keys(profile, from, row, keys);
        char bin[32];
        snprintf(bin, sizeof bin, "from 2^%.20s", keys[1]);
        keys[1] = schema == &tbk_bins_schema ? bin : keys[1];
        if (sheet_number(from, row, column) > 0) {
            sheet = sheet ? sheet : new_sheet(profile, &flat);
            add_row(profile, sheet, keys, sheet_cell(from, row, column));
        }
    }
}

static void flatten_values(struct profile *profile, const struct sheet *values)
{
    static const struct schema flat = {
        "own values",        "ranks",
        {"account", "name"}, 2,
        .column_count = 1,   .columns = {{"amount", "amount", .kind = COLUMN_SUM}}};
    struct sheet *sheet = new_sheet(profile, &flat);
    for (uint32_t row = 0; row < values->count; row++) {
        const char *keys[MAX_KEYS];
        profile_keys(profile, values, row, keys);
        add_row(profile, sheet, keys, (double[]){series_value(values, row)});
    }
}

/* By name alone, since an edit moves a function's line. */
static void flatten_functions(struct profile *profile, const struct sheet *functions)
{
    static const struct schema flat = {
        "sampled leaves",  "ranks",
        {"function"},      1,
        .column_count = 1, .columns = {{"time, per rank", "s", .kind = COLUMN_SUM}}};
    struct sheet *sheet = new_sheet(profile, &flat);
    for (uint32_t row = 0; row < functions->count; row++)
        add_row(profile, sheet, (const char *[]){profile_key(profile, functions, row, 0)},
                (double[]){sheet_spread(functions, row, PROBE_SECONDS)->sum / profile->ranks});
}

void add_comparable_sheets(struct profile *profile)
{
    if (profile_sheet_of(profile, &tbk_functions_schema))
        flatten_functions(profile, profile_sheet_of(profile, &tbk_functions_schema));
    flatten_speed(profile, &tbk_series_schema, SAMPLES_AVG_SPEED, "throughput");
    flatten_speed(profile, &tbk_series_schema, SERIES_JOB_SPEED, "whole job");
    flatten_speed(profile, &tbk_series_schema, SAMPLES_DEVICE_SPEED, "device");
    flatten_speed(profile, &tbk_bins_schema, SAMPLES_AVG_SPEED, "by batch size");
    flatten_speed(profile, &tbk_bins_schema, SAMPLES_DEVICE_SPEED, "device, by batch size");
    if (profile_sheet_of(profile, &tbk_values_schema))
        flatten_values(profile, profile_sheet_of(profile, &tbk_values_schema));
    if (profile_sheet_of(profile, &tbk_phases_schema))
        flatten_phases(profile, profile_sheet_of(profile, &tbk_phases_schema));
    if (profile_sheet_of(profile, &tbk_meters_schema))
        flatten_meters(profile, profile_sheet_of(profile, &tbk_meters_schema));
}
