#include "record/snapshot.h"

#include <stdlib.h>
#include <string.h>

#include "profile/core_sheets.h"
#include "record/book_lock.h"
#include "record/checkpoints.h"
#include "record/clock.h"
#include "record/details_snapshot.h"
#include "record/labels.h"
#include "record/lanes.h"
#include "record/locks.h"
#include "record/meters.h"
#include "record/misuse.h"
#include "record/mpi_snapshot.h"
#include "record/probes.h"
#include "record/series_snapshot.h"
#include "record/settled.h"

/* A start and a stop, in clock reads; see docs/performance.md. */
#define READS_PER_PAIR 2.1
#define READS_PER_DETAILED_PAIR 5

/* The sheet "threads" has no column by rank. Room for one would strain the stack of an ending
 * thread. */
enum { THREAD_ROW_WORDS = 1 + MAX_COLUMNS * sizeof(struct spread) / sizeof(double) };

struct figures {
    uint64_t calls, self, inclusive, open;
};

static void set_figures(struct row row, struct figures figures, double ticks_per_second)
{
    tbk_row_set(row, FIGURE_CALLS, (double)figures.calls);
    tbk_row_set(row, FIGURE_SELF, (double)figures.self / ticks_per_second);
    tbk_row_set(row, FIGURE_INCLUSIVE, (double)figures.inclusive / ticks_per_second);
    tbk_row_set(row, FIGURE_OPEN, (double)figures.open);
}

static struct figures figures_of(const struct settled *settled, uint32_t slot)
{
    const struct tally *tally = &settled->ledger->tallies[slot];
    return (struct figures){tally->calls, tally->self, tally->inclusive, tally->open_frames};
}

static void add_account(struct profile *profile, struct sheet *sheet, const char *name,
                        struct figures figures, double ticks_per_second)
{
    struct row row = tbk_profile_own_row(profile, sheet, NO_ROW, &name);
    set_figures(row, figures, ticks_per_second);
    tbk_row_set(row, ACCOUNT_SLOWEST, (double)figures.self / ticks_per_second);
    tbk_row_set(row, ACCOUNT_SELF_BY_RANK, (double)figures.self / ticks_per_second);
}

static void add_accounts(struct profile *profile, const struct settled *settled,
                         double ticks_per_second)
{
    struct ledger *ledger = settled->ledger;
    const struct frame *run = ledger_frame(ledger, 0);
    uint64_t whole = ledger->journal.now - run->start;
    struct figures misc = {0};
    for (uint32_t slot = 1; slot < ledger->slots; slot++)
        if (ledger->accounts[slot] == TBK_MISC)
            misc = figures_of(settled, slot);
    misc.self += whole - run->nested;
    misc.inclusive += whole - run->nested;
    struct sheet *sheet = tbk_profile_sheet(profile, &tbk_accounts_schema);
    profile->failed |= !tbk_sheet_reserve(sheet, ledger->slots + 1) ||
                       !tbk_index_reserve(&profile->names.index, ledger->slots + 1);
    add_account(profile, sheet, WHOLE_NAME, (struct figures){0, whole, whole, 0}, ticks_per_second);
    add_account(profile, sheet, MISC_NAME, misc, ticks_per_second);
    for (uint32_t slot = 1; slot < ledger->slots; slot++)
        if (settled_uses(settled, slot) && ledger->accounts[slot] != TBK_MISC)
            add_account(profile, sheet, settled->names[slot], figures_of(settled, slot),
                        ticks_per_second);
}

static void add_paths(struct profile *profile, const struct settled *settled,
                      double ticks_per_second)
{
    const struct tree *tree = &settled->ledger->tree;
    uint64_t *nested = calloc(tree->count + 1, sizeof *nested);
    if (!nested) {
        profile->failed = true;
        return;
    }
    for (uint32_t index = 1; index <= tree->count; index++)
        nested[tree->nodes[index].parent] += tree->nodes[index].ticks;

    struct sheet *sheet = tbk_profile_sheet(profile, &tbk_paths_schema);
    profile->failed |= !tbk_sheet_reserve(sheet, tree->count);
    for (uint32_t index = 1; index <= tree->count && !profile->failed; index++) {
        const struct node *node = &tree->nodes[index];
        uint32_t parent = node->parent == TREE_ROOT ? NO_ROW : node->parent - 1;
        set_figures(
            tbk_profile_own_row(profile, sheet, parent, &settled->names[tag_label(node->tag)]),
            (struct figures){node->calls, node->ticks - nested[index], node->ticks,
                             node->open_frames},
            ticks_per_second);
    }
    free(nested);
}

static void add_overhead(struct profile *profile, const struct ledger *ledger,
                         double ticks_per_second)
{
    double per_read = tbk_clock_read_cost() / ticks_per_second;
    if (per_read == 0)
        return;
    double per_pair = READS_PER_PAIR * per_read;
    if (ledger->details.is_on)
        per_pair = READS_PER_DETAILED_PAIR * per_read +
                   2e-9 * (double)SHARED_GET(tbk_meters.read_nanoseconds);
    uint64_t calls = 0;
    for (uint32_t slot = 1; slot < ledger->slots; slot++)
        calls += ledger->tallies[slot].calls;
    double seconds = (double)calls * per_pair;
    const struct charge *charge;
    for (uint64_t at = 0; (charge = charges_next(&ledger->charges, &at, CALL_KIND));)
        seconds += (double)charge->calls * READS_PER_PAIR * per_read;
    struct sheet *sheet = tbk_profile_sheet(profile, &tbk_overhead_schema);
    struct row row = tbk_profile_own_row(profile, sheet, NO_ROW, NULL);
    tbk_row_set(row, OVERHEAD_SECONDS, seconds);
    tbk_row_set(row, OVERHEAD_PER_CALL, per_pair);
}

/* The sheet "threads" is built in ticks, since ended threads are added before the final rate is
 * known. The timing thread joins only the rows that another thread has made. */
static void add_thread(struct profile *profile, const struct settled *settled, bool joins_only)
{
    struct sheet *sheet = tbk_profile_sheet(profile, &tbk_threads_schema);
    for (uint32_t slot = 1; sheet && slot < settled->ledger->slots; slot++) {
        const char *const *name = &settled->names[slot];
        if (!settled_uses(settled, slot) ||
            (joins_only && tbk_profile_find_row(profile, sheet, NO_ROW, name) == NO_ROW))
            continue;
        double values[THREAD_ROW_WORDS] = {1};
        set_figures((struct row){profile, sheet, values, NO_ROW}, figures_of(settled, slot), 1);
        struct row row = tbk_profile_row(profile, sheet, NO_ROW, name);
        if (row.values)
            tbk_values_merge(&sheet->schema, row.values, values);
    }
    profile->incomplete |= settled->ledger->incomplete;
}

static void add_threads(struct profile *profile, const struct profile *totals,
                        double ticks_per_second)
{
    if (profile_sheet_of(totals, &tbk_threads_schema))
        tbk_profile_merge_sheet(profile, totals, profile_sheet_of(totals, &tbk_threads_schema));
    struct sheet *sheet = tbk_profile_sheet(profile, &tbk_threads_schema);
    for (uint32_t index = 0; sheet && index < sheet->count; index++) {
        for (int column = FIGURE_CALLS; column <= FIGURE_INCLUSIVE; column++) {
            struct spread *spread = sheet_cell(sheet, index, column);
            double divisor = column == FIGURE_CALLS ? 1 : ticks_per_second;
            *spread = (struct spread){spread->min / divisor, spread->max / divisor,
                                      spread->sum / divisor, spread->stddev / divisor,
                                      profile->run.rank,     profile->run.rank};
        }
    }
}

static void add_to_totals(struct profile *totals, const struct settled *settled, bool is_timing)
{
    totals->incomplete |= settled->lacks_some;
    if (!settled->ledger)
        return;
    add_thread(totals, settled, is_timing);
    tbk_mpi_add_thread(totals, settled, is_timing);
    tbk_details_add_thread(totals, settled, is_timing);
    tbk_probes_add_thread(totals, settled);
}

void tbk_snapshot_ended_thread(struct lane *lane)
{
    struct tbk_book *book = lane->book;
    if (!book->ended_threads)
        book->ended_threads = tbk_profile_create();
    struct settled settled;
    if (tbk_lane_settle(lane, tbk_locked_ticks(), &settled) && book->ended_threads)
        add_to_totals(book->ended_threads, &settled, false);
    else
        book->incomplete = true;
    tbk_settled_release(&settled);
}

static void add_lane(struct profile *profile, struct profile *totals, struct lane *lane,
                     uint64_t ticks, double ticks_per_second)
{
    struct settled settled;
    bool is_timing = lane == lane->book->timing_lane;
    profile->failed |= !tbk_lane_settle(lane, ticks, &settled);
    if (!profile->failed)
        add_to_totals(totals, &settled, is_timing);
    if (!profile->failed && is_timing && settled.ledger) {
        add_accounts(profile, &settled, ticks_per_second);
        add_paths(profile, &settled, ticks_per_second);
        add_overhead(profile, settled.ledger, ticks_per_second);
        tbk_mpi_snapshot(profile, totals, &settled, lane->book->unasked, ticks_per_second);
        profile->cut = settled.ledger->cut;
    }
    tbk_settled_release(&settled);
}

static void add_book(struct profile *profile, struct profile *totals, struct tbk_book *book)
{
    uint64_t ticks = tbk_locked_ticks();
    tbk_clock_calibrate();
    double ticks_per_second = tbk_clock_ticks_per_second();
    if (book->ended_threads) {
        tbk_profile_merge(totals, book->ended_threads);
        totals->incomplete |= book->ended_threads->failed;
    }
    for (struct lane *lane = book->spare_lane.next_in_book; lane; lane = lane->next_in_book)
        if (lane != book->timing_lane)
            add_lane(profile, totals, lane, ticks, ticks_per_second);
    add_lane(profile, totals, book->timing_lane, ticks, ticks_per_second);
    add_threads(profile, totals, ticks_per_second);
    tbk_details_snapshot(profile, totals, ticks_per_second);
    tbk_series_snapshot(profile, &book->series, ticks_per_second);
    profile->incomplete |= book->incomplete || totals->incomplete;
    profile->failed |= totals->failed;
}

static void describe_run(struct profile *profile, const struct tbk_book *book, struct place place)
{
    struct run *run = &profile->run;
    tbk_world_describe(run);
    run->rank = place.rank;
    run->world_size = place.size;
    run->size_is_unknown = place.size_is_unknown;
    run->local = true;
    snprintf(run->clock, sizeof run->clock, "%s", tbk_clock_name());
    size_t length = strlen(run->program);
    if (book->name[0] != '\0')
        snprintf(run->program + length, sizeof run->program - length, " (%s)", book->name);
    profile->ranks = 1;
    tbk_hosts_add(&profile->hosts, run->host);
}

static struct profile *snapshot_with(struct tbk_book *book, struct place place,
                                     probe_sheets *add_probes)
{
    struct profile *profile = tbk_profile_create(),
                   *totals = tbk_profile_create(); /* over threads, in ticks */
    if (!profile || !totals) {
        tbk_profile_destroy(profile);
        tbk_profile_destroy(totals);
        return NULL;
    }
    describe_run(profile, book, place);
    tbk_profile_add_core_sheets(profile);
    time_t date = time(NULL);
    tbk_lock_books();
    if (book->begun) {
        date = book->date;
        add_book(profile, totals, book);
    }
    tbk_unlock(LOCK_BOOK);
    tbk_misuse_snapshot(profile, book);
    tbk_meters_snapshot(profile);
    tbk_mpi_add_time_without_core(profile);
    tbk_labels_snapshot(profile);
    tbk_checkpoints_snapshot(profile);
    busy_begin(); /* the probe allocates under a lock of its own */
    if (add_probes && !profile->failed)
        add_probes(profile, totals);
    busy_end();
    tbk_profile_destroy(totals);

    struct tm utc;
    if (gmtime_r(&date, &utc))
        strftime(profile->run.date, sizeof profile->run.date, "%Y-%m-%dT%H:%M:%SZ", &utc);
    return tbk_profile_finish(profile);
}

void tbk_snapshot_look_around(void)
{
    tbk_world_look_around();
    tbk_labels_look_around();
    gmtime_r(&(time_t){0}, &(struct tm){0}); /* its first call reads the environment */
}

struct profile *tbk_snapshot_from_outside(struct tbk_book *book, struct place place)
{
    const struct probe_hooks *hooks = __atomic_load_n(&tbk_process.probe_hooks, __ATOMIC_ACQUIRE);
    return snapshot_with(book, place,
                         hooks && book == &tbk_default_book ? hooks->add_sheets : NULL);
}

struct profile *tbk_snapshot(struct place place)
{
    if (is_reentered())
        return NULL;
    tbk_snapshot_look_around();
    await_devices();
    tbk_catch_up_meters();
    return tbk_snapshot_from_outside(current_book(), place);
}

struct profile *tbk_private_snapshot(probe_sheets *add_sheets)
{
    if (is_reentered())
        return NULL;
    tbk_snapshot_look_around();
    return snapshot_with(&tbk_default_book, tbk_world_place(), add_sheets);
}
