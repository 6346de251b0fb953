/* Foreign regions: those of Kokkos, NVTX and PerfStubs. Notes and ranges belong to the default
 * book. */
#include "features/foreign/labels.h"
#include "features/foreign/notes.h"
#include "features/foreign/ranges.h"
#include "features/foreign/regions.h"
#include "record/book.h"
#include "snapshot/snapshot.h"

static bool program_times_itself;

static void give_way_to_program(struct tbk_book *book)
{
    if (book == &tbk_default_book)
        SHARED_SET(program_times_itself, true);
    if (book != &tbk_default_book || tbk_foreign_is_requested())
        return;
    SHARED_SET(tbk_foreign_is_left_out, true);
    tbk_foreign_settle_regions();
}

static void clear(struct tbk_book *book)
{
    if (book != &tbk_default_book)
        return;
    tbk_foreign_clear_notes();
    tbk_foreign_clear_ranges();
}

static void forget_regions(struct thread_book *thread_book)
{
    (void)thread_book;
    tbk_foreign_forget_regions();
}

static void add_sheets(struct snapshot *snapshot)
{
    if (snapshot->book != &tbk_default_book)
        return;
    tbk_foreign_add_notes(snapshot->profile);
    tbk_foreign_add_ranges(snapshot->profile);
    uint32_t names = tbk_foreign_label_count();
    if (names > REGIONS_IN_BRIEF && !SHARED_GET(program_times_itself)) {
        struct sheet *sheet = tbk_profile_sheet(snapshot->profile, &tbk_region_names_schema);
        const char *kind = "all";
        tbk_row_set(tbk_profile_own_row(snapshot->profile, sheet, NO_ROW, &kind), 0, names);
    }
}

const struct recorder tbk_foreign_recorder = {.asked_to_start = give_way_to_program,
                                              .resets = clear,
                                              .thread_ends = forget_regions,
                                              .adds_sheets = add_sheets};
