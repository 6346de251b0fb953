#include "record/open_frames.h"

#include <limits.h>
#include <link.h>
#include <unistd.h>

#include "profile/checkpoint_sheets.h"
#include "record/book.h"
#include "record/clock.h"
#include "record/locks.h"

/* An address in the process, and then in its file. The command finds the line. */
struct site {
    uintptr_t address;
    char file[PATH_MAX];
};

static int take_if_inside(struct dl_phdr_info *object, size_t size, void *argument)
{
    (void)size;
    struct site *site = argument;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
         part++) {
        if (part->p_type != PT_LOAD ||
            site->address - object->dlpi_addr - part->p_vaddr >= part->p_memsz)
            continue;
        site->address -= object->dlpi_addr;
        snprintf(site->file, sizeof site->file, "%s", object->dlpi_name);
        return site->file[0] != '\0' ||
               readlink("/proc/self/exe", site->file, sizeof site->file - 1) > 0;
    }
    return 0;
}

static uint32_t add_row(struct profile *profile, uint32_t parent, const char *const *keys,
                        uint64_t start, uint64_t now)
{
    struct row row = tbk_profile_own_row(
        profile, tbk_profile_sheet(profile, &tbk_open_frames_schema), parent, keys);
    tbk_row_set(row, OPEN_FRAME_SECONDS,
                now > start ? (double)(now - start) / tbk_clock_ticks_per_second() : 0);
    return row.index;
}

/* Not by dladdr, which waits for as long as the program is stuck in a library's constructor. */
static uint32_t add_frame(struct profile *profile, uint32_t parent, const struct ledger *ledger,
                          const struct frame *frame)
{
    const char *name = tbk_account_name(ledger->accounts[frame_slot(frame)]);
    struct site site = {frame->end, ""};
    char address[24] = "";
    if (!name && dl_iterate_phdr(take_if_inside, &site))
        snprintf(address, sizeof address, "0x%" PRIxPTR, site.address - 1); /* within the call */
    return add_row(profile, parent, (const char *[]){name ? name : "", site.file, address},
                   frame->start, ledger->journal.now);
}

void tbk_open_frames_snapshot(struct profile *profile)
{
    tbk_profile_sheet(profile, &tbk_open_frames_schema);
    tbk_lock(LOCK_BOOK);
    struct stack *stack = SHARED_GET(tbk_default_book.timing_lane->running);
    uint64_t last_moved = SHARED_GET(stack->ledger.journal.now),
             call_began = SHARED_GET(stack->call_began);
    uint32_t call = SHARED_GET(stack->call), row = NO_ROW;
    struct ledger *copy = tbk_stack_copy(stack, tbk_clock_ticks(), &profile->failed);
    for (uint64_t depth = 1; copy && depth <= copy->journal.depth; depth++)
        row = add_frame(profile, row, copy, ledger_frame(copy, depth));
    if (copy && call != IN_NO_CALL) {
        const char *name = call == IN_OWN_CALL
                               ? "(a collective of timebook)"
                               : tbk_process.mpi_functions[call - IN_FIRST_FUNCTION];
        add_row(profile, row, (const char *[]){name, "", ""}, call_began, copy->journal.now);
        last_moved = call_began > last_moved ? call_began : last_moved;
    }
    if (copy && copy->journal.now > last_moved)
        profile->run.checkpoint.still =
            (double)(copy->journal.now - last_moved) / tbk_clock_ticks_per_second();
    tbk_unlock(LOCK_BOOK);
    tbk_stack_destroy_copy(copy);
}
