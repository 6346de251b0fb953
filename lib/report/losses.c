#include "report/losses.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "profile/core_sheets.h"
#include "profile/mpi_sheets.h"

/* Long calls are waiting if they take this many times the fastest of their function and size. */
#define WAITING_FACTOR 4

/* The fastest call may have moved nothing, as when its message had arrived. So long calls are
 * surely waiting only if they also take this many times what a transfer should. */
#define SURE_FACTOR 3

/* Summed over ranks. */
struct mpi_time {
    double all_long, waiting, unsure, polling, files;
};

static bool is_polling(const char *function)
{
    return strncmp(function, "MPI_Test", strlen("MPI_Test")) == 0 ||
           strcmp(function, "MPI_Iprobe") == 0 || strcmp(function, "MPI_Improbe") == 0 ||
           strcmp(function, "MPI_Win_test") == 0 || strcmp(function, "MPI_Request_get_status") == 0;
}

static void add_long_calls(struct mpi_time *time, const struct profile *profile)
{
    const struct sheet *sizes = profile_sheet_of(profile, &tbk_mpi_sizes_schema);
    for (uint32_t row = 0; row < sizes->count; row++) {
        const char *function = profile_key(profile, sizes, row, 0);
        double calls = sheet_number(sizes, row, SIZE_LONG_CALLS),
               seconds = sheet_number(sizes, row, SIZE_LONG_SECONDS);
        if (tbk_mpi_is_start_up(function) || tbk_mpi_is_file(function) || is_polling(function))
            continue;
        double at_best = calls * sheet_number(sizes, row, SIZE_FASTEST);
        double allowed =
            calls * transfer_seconds(strtod(profile_key(profile, sizes, row, 1), NULL));
        time->all_long += seconds;
        if (seconds > WAITING_FACTOR * at_best)
            *(seconds > SURE_FACTOR * allowed ? &time->waiting : &time->unsure) +=
                seconds - at_best;
    }
}

static struct mpi_time mpi_time_of(const struct profile *profile)
{
    struct mpi_time time = {0};
    add_long_calls(&time, profile);
    const struct sheet *calls = profile_sheet_of(profile, &tbk_mpi_schema);
    for (uint32_t row = 0; row < calls->count; row++) {
        const char *function = profile_key(profile, calls, row, 1);
        double seconds = sheet_spread(calls, row, CALL_SECONDS)->sum;
        time.polling += is_polling(function) ? seconds : 0;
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
    double idle = finished_early + (time.all_long + time.polling) / ranks;
    losses.uneven =
        fmin(by_account, fmax(idle, imbalance_of(sheet_spread(work, whole, WORK_WORK), ranks)));

    /* What uneven work explains is taken from the likeliest kinds of waiting first. */
    double rest = sheet_average(spans, 0, SPAN_SECONDS) - sheet_average(work, whole, WORK_WORK);
    double explained = fmax(0, losses.uneven - finished_early);
    losses.files = take(&rest, time.files / ranks);
    losses.moving = take(&rest, time.waiting / ranks);
    losses.unclear = take(&rest, (time.unsure + time.polling) / ranks);
    losses.transfer = fmax(0, rest);
    double *const kinds[] = {&losses.moving, &losses.unclear, &losses.transfer, &losses.files};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        explained -= take(kinds[i], explained);
    return losses;
}
