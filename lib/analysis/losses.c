#include "analysis/losses.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "features/mpi_time/sheets.h"
#include "profile/core_sheets.h"

/* Long calls vary if they take this many times the fastest of their function and size. */
#define VARYING 4

/* How many times the bound for being long they take on average, to be surely waiting, and to be
 * perhaps so. Varying calls need less, but some, since the fastest may have moved nothing. Steady
 * ones are transfer until no network is that slow, as when ranks take turns. */
#define VARYING_SURELY 3
#define STEADY_PERHAPS 10
#define STEADY_SURELY 60

/* Summed over ranks. */
struct mpi_time {
    double all_long, waiting, waiting_calls, unsure, polling, files, unsure_in_files;
};

static void add_long_calls(struct mpi_time *time, const struct profile *profile,
                           const struct sheet *sizes, uint32_t row)
{
    const char *function = profile_key(profile, sizes, row, 0);
    double calls = sheet_number(sizes, row, SIZE_LONG_CALLS),
           seconds = sheet_number(sizes, row, SIZE_LONG_SECONDS);
    double at_best = calls * sheet_number(sizes, row, SIZE_FASTEST);
    double bound = calls * transfer_seconds(strtod(profile_key(profile, sizes, row, 1), NULL));
    bool varies = seconds > VARYING * at_best;
    if (tbk_mpi_is_file(function)) {
        /* A collective may have waited for a rank, or for the disk. */
        bool is_collective = strstr(function, "_all") || strstr(function, "_ordered");
        time->unsure_in_files += is_collective ? seconds - at_best : 0;
    } else if (strcmp(function, OWN_COLLECTIVE) == 0) {
        /* It does more than transfer, so only its own fastest tells how long it should take. */
        time->all_long += seconds - at_best;
        *(varies ? &time->waiting : &time->unsure) += seconds - at_best;
        time->waiting_calls += varies ? calls : 0;
    } else if (!tbk_mpi_is_start_up(function) && !tbk_mpi_is_poll(function)) {
        double excess = seconds - (varies ? at_best : bound);
        time->all_long += seconds;
        if (seconds > (varies ? VARYING_SURELY : STEADY_SURELY) * bound) {
            time->waiting += excess;
            time->waiting_calls += calls;
        } else if (varies || seconds > STEADY_PERHAPS * bound) {
            time->unsure += excess;
        }
    }
}

static struct mpi_time mpi_time_of(const struct profile *profile)
{
    struct mpi_time time = {0};
    const struct sheet *sizes = profile_sheet_of(profile, &tbk_mpi_sizes_schema);
    for (uint32_t row = 0; row < sizes->count; row++)
        add_long_calls(&time, profile, sizes, row);
    const struct sheet *calls = profile_sheet_of(profile, &tbk_mpi_schema);
    for (uint32_t row = 0; row < calls->count; row++) {
        const char *function = profile_key(profile, calls, row, 1);
        double seconds = sheet_spread(calls, row, CALL_SECONDS)->sum;
        time.polling += tbk_mpi_is_poll(function) ? seconds : 0;
        time.files += tbk_mpi_is_file(function) ? seconds : 0;
    }
    return time;
}

/* Takes up to `amount` out of `rest`. */
static double take(double *rest, double amount)
{
    amount = fmax(0, fmin(amount, *rest));
    *rest -= amount;
    return amount;
}

struct losses tbk_losses(const struct profile *profile)
{
    const struct sheet *work = profile_sheet_of(profile, &tbk_work_schema);
    const struct sheet *spans = profile_sheet_of(profile, &tbk_mpi_span_schema);
    uint32_t whole = tbk_profile_find_row(profile, work, NO_ROW, (const char *[]){WHOLE_NAME});
    double ranks = sheet_count(work, whole), by_account = 0;
    for (uint32_t row = 0; row < work->count; row++)
        by_account += row == whole ? 0 : imbalance_of(sheet_spread(work, row, WORK_WORK), ranks);
    struct mpi_time time = mpi_time_of(profile);
    struct losses losses = {.span = sheet_spread(spans, 0, SPAN_SECONDS)->max};

    /* Accounts that are uneven in opposite ways cost something only as far as ranks stood idle. */
    double finished_early = losses.span - sheet_average(spans, 0, SPAN_SECONDS);
    double idle = finished_early + (time.all_long + time.polling + time.unsure_in_files) / ranks;
    losses.uneven =
        fmin(by_account, fmax(idle, imbalance_of(sheet_spread(work, whole, WORK_WORK), ranks)));

    /* Pauses among untimed polls count as work, but may have been MPI's. */
    const struct spread *all_work = sheet_spread(work, whole, WORK_WORK);
    double among_polls = fmin(sheet_number(spans, 0, SPAN_AMONG_POLLS), all_work->max);
    double doubtful = fmin(losses.uneven, among_polls * (ranks - 1) / ranks);
    losses.uneven -= doubtful;

    /* A rank can wait for the others no longer than they work, and one wait shows no change. */
    double own_work = sheet_average(work, whole, WORK_WORK), others_work = (ranks - 1) * own_work;
    double waiting = take(&others_work, time.waiting / ranks);
    double unsure_in_files = take(&others_work, time.unsure_in_files / ranks);
    double unsure = take(&others_work, (time.unsure + time.polling) / ranks) + unsure_in_files;
    bool repeats = time.waiting_calls >= ranks && time.waiting_calls > 2;

    /* What uneven work explains is taken from the likeliest kinds of waiting first. */
    double rest = sheet_average(spans, 0, SPAN_SECONDS) - own_work;
    double explained = fmax(0, losses.uneven - finished_early);
    losses.files = take(&rest, time.files / ranks - unsure_in_files);
    losses.moving = take(&rest, repeats ? waiting : 0);
    losses.unclear = take(&rest, unsure + (repeats ? 0 : waiting));
    /* Long calls that no work explains are stalls. They are communication only in a run that is
     * mostly that even without them. */
    double stalls = take(&rest, (time.waiting + time.unsure + time.polling) / ranks +
                                    unsure_in_files - waiting - unsure);
    losses.transfer = fmax(0, rest);
    *(losses.transfer > own_work && time.polling / ranks < stalls ? &losses.transfer
                                                                  : &losses.unclear) += stalls;
    double *const kinds[] = {&losses.moving, &losses.unclear, &losses.transfer, &losses.files};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        explained -= take(kinds[i], explained);
    losses.unclear = fmax(losses.unclear, doubtful);
    return losses;
}
