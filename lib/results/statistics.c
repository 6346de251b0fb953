/* Single figures of phases and series, from the profile that tbk_collected uses. */
#include <timebook/phases.h>
#include <timebook/series.h>

#include "profile/core_sheets.h"
#include "profile/detail_sheets.h"
#include "profile/environment.h"
#include "profile/series_sheets.h"
#include "record/misuse.h"
#include "results/results.h"

struct query {
    const struct schema *schema;
    const char *second_key; /* NULL for any */
    int which;
    /* From a sheet whose one row pools all that match. */
    double (*figure)(const struct sheet *sheet, int which);
};

/* Ranks that disagree on a unit make several rows. */
static double answer(const struct profile *profile, const char *account, const struct query *query)
{
    const struct sheet *sheet = profile_sheet_of(profile, query->schema);
    if (!sheet)
        return 0;
    double values[MAX_ROW_WORDS];
    const char *keys[MAX_KEYS] = {account, query->second_key};
    struct sheet pooled = tbk_sheet_pool(profile, sheet, keys, values);
    return query->figure(&pooled, query->which);
}

static int ask(tbk_account account, bool is_valid, const struct query *query, double *out)
{
    if (out)
        *out = 0;
    if (!out || !is_valid)
        return tbk_misuse(MISUSE_BAD_ARGUMENT, account);
    const char *name = tbk_account_name(account);
    if (!name)
        return tbk_misuse(MISUSE_INVALID_ACCOUNT, account);
    struct callers_environment callers = tbk_environment_enter();
    struct profile *profile;
    int status = tbk_results_latest(&profile);
    if (status == 0)
        *out = answer(profile, name, query);
    tbk_profile_release(profile);
    tbk_environment_leave(&callers);
    return status;
}

static double phase_figure(const struct sheet *sheet, int statistic)
{
    const struct call_moments *calls = sheet_cell(sheet, 0, PHASE_CALLS);
    if (statistic == TBK_PHASE_CORRELATION)
        return tbk_call_moments_correlation(calls);
    const struct moments *moments =
        statistic < TBK_PHASE_MEMORY_CALLS ? &calls->time : &calls->memory;
    const double figures[TBK_PHASE_MEMORY_CALLS] = {moments->count, moments->sum,
                                                    moments->mean,  tbk_moments_stddev(moments),
                                                    moments->min,   moments->max};
    return figures[statistic % TBK_PHASE_MEMORY_CALLS];
}

int tbk_phase_statistic(tbk_account account, tbk_phase phase, tbk_phase_figure figure, double *out)
{
    bool is_valid = (unsigned)phase <= TBK_PHASE_TOTAL && (unsigned)figure <= TBK_PHASE_CORRELATION;
    const struct query query = {&tbk_phases_schema, is_valid ? tbk_phase_names[phase] : NULL,
                                (int)figure, phase_figure};
    return ask(account, is_valid, &query, out);
}

static double series_figure(const struct sheet *sheet, int figure)
{
    static const int columns[] = {[TBK_SERIES_SAMPLES] = SAMPLES_COUNT,
                                  [TBK_SERIES_ITEMS] = SAMPLES_ITEMS,
                                  [TBK_SERIES_SECONDS] = SAMPLES_SECONDS,
                                  [TBK_SERIES_DEVICE_SECONDS] = SAMPLES_DEVICE_SECONDS,
                                  [TBK_SERIES_AVG_SPEED] = SAMPLES_AVG_SPEED,
                                  [TBK_SERIES_MAX_SPEED] = SAMPLES_MAX_SPEED,
                                  [TBK_SERIES_DEVICE_SPEED] = SAMPLES_DEVICE_SPEED,
                                  [TBK_SERIES_JOB_SPEED] = SERIES_JOB_SPEED};
    if (figure == TBK_SERIES_MIN_RANK_SPEED)
        return sheet_spread(sheet, 0, SERIES_RANK_SPEED)->min;
    if (figure == TBK_SERIES_MAX_RANK_SPEED)
        return sheet_spread(sheet, 0, SERIES_RANK_SPEED)->max;
    return sheet_number(sheet, 0, columns[figure]);
}

int tbk_series_statistic(tbk_account account, int bin, tbk_series_figure figure, double *out)
{
    bool of_all = bin == TBK_ALL_BINS;
    bool is_valid = (of_all || (unsigned)bin < TBK_BINS) &&
                    (unsigned)figure <= (of_all ? TBK_SERIES_JOB_SPEED : TBK_SERIES_DEVICE_SPEED);
    struct number_key key = number_key((uint64_t)bin);
    const struct query query = {of_all ? &tbk_series_schema : &tbk_bins_schema,
                                of_all ? NULL : key.text, (int)figure, series_figure};
    return ask(account, is_valid, &query, out);
}

static double value_figure(const struct sheet *sheet, int unused)
{
    (void)unused;
    return series_value(sheet, 0);
}

int tbk_value_statistic(tbk_account account, const char *name, double *out)
{
    return ask(account, name != NULL, &(struct query){&tbk_values_schema, name, 0, value_figure},
               out);
}
