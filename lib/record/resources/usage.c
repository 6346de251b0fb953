#include "record/resources/usage.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/growth.h"
#include "core/books/book.h"
#include "core/calls/caller.h"
#include "core/calls/calls.h"
#include "core/os/clock.h"
#include "core/os/system_clocks.h"
#include "record/resources/private.h"
#include "sheets/mpi/sheets.h"

/* The mean and the least wait between two readings, as multiples of what one takes. Waits that were
 * not used are saved up, so that a short frame between long ones has readings of its own. */
enum { WAIT_PER_COST = 250, LEAST_WAIT_PER_COST = 8, MOST_WAITS_SAVED = 16 };

/* Time that was lost buys this many times as much waiting, since it is worth knowing its account.
 */
enum { WAIT_PER_LOST = 16 };

/* Time without a loss buys a part of itself as the wait. A loss that is large beside the time
 * between two such losses then still fills most of its reading. */
enum { CALM_PER_WAIT = 16, WALL_PER_SMALL_LOSS = 32 };

enum { NAPS_REMEMBERED = 100000000 }; /* nanoseconds */

#define NO_ONE_FRAME UINT32_MAX

/* ---- The attachment ---- */

static void add_up(struct amounts *into, const struct amounts *from)
{
    for (size_t resource = 0; resource < RESOURCES; resource++)
        into->of[resource] += from->of[resource];
}

static bool is_ready(const struct attachment *own, uint32_t depth, uint32_t slot)
{
    (void)slot;
    return depth > ((const struct usage *)own)->booked_depth;
}

static bool closes(struct attachment *own, struct ledger *ledger, struct closed_frame frame)
{
    struct usage *usage = (void *)own;
    usage->last_close = ledger_frame(ledger, frame.depth)->start + frame.ticks;
    if (LIKELY(frame.depth > usage->booked_depth))
        return true;
    bool is_kept = frame.slot != NO_SLOT && HOLDS(usage->by_slot, usage->capacity, frame.slot);
    add_up(is_kept ? &usage->by_slot[frame.slot] : &usage->by_depth[frame.depth - 1],
           &usage->by_depth[frame.depth]);
    usage->by_depth[frame.depth] = (struct amounts){{0}};
    usage->booked_depth = frame.depth - 1;
    return is_kept || frame.slot == NO_SLOT;
}

static void clear(struct attachment *own, bool keeps_carried)
{
    (void)keeps_carried;
    struct usage *usage = (void *)own;
    free(usage->by_slot);
    usage->by_slot = NULL;
    usage->capacity = usage->booked_depth = 0;
    usage->is_running = false;
    usage->spent = 0;
    usage->in_short_frames = (struct amounts){{0}};
    usage->losses = (struct losses){0};
    memset(usage->by_depth, 0, sizeof usage->by_depth);
}

static void release(struct attachment *own)
{
    free(((struct usage *)own)->by_slot);
}

static bool fill_clone(struct attachment *own_copy, const struct attachment *own)
{
    const struct usage *usage = (const void *)own;
    struct usage *copy = (void *)own_copy;
    if (!HOLDS(copy->by_slot, copy->capacity, usage->capacity))
        return false;
    copy->counters = usage->counters;
    copy->losses = usage->losses;
    copy->spent = usage->spent;
    copy->in_short_frames = usage->in_short_frames;
    copy->booked_depth = usage->booked_depth;
    for (uint32_t slot = 0; slot < usage->capacity; slot++)
        copy->by_slot[slot] = usage->by_slot[slot];
    memcpy(copy->by_depth, usage->by_depth, (usage->booked_depth + 1) * sizeof *copy->by_depth);
    return true;
}

static void note_resident(const struct usage *usage, struct ledger *ledger)
{
    ledger->resident = usage->counters.unknown >> MEMORY & 1 ? 0 : usage->counters.last.resident;
}

struct usage *tbk_usage_attach(struct ledger *ledger)
{
    static const struct attachment_type type = {.size = sizeof(struct usage),
                                                .is_ready = is_ready,
                                                .closes = closes,
                                                .clear = clear,
                                                .clone = fill_clone,
                                                .release = release};
    struct usage *usage = tbk_ledger_provide(ledger, FEATURE_resources, &type);
    if (!usage)
        return NULL;
    tbk_counters_open(&usage->counters);
    note_resident(usage, ledger);
    return usage;
}

/* ---- A reading ---- */

/* The start of a frame may have had no reading, so its parent may be the one that ran. To book
 * what several frames did to the longest would blame it for what the others did. */
static uint32_t depth_that_ran(const struct usage *usage, const struct ledger *ledger)
{
    uint64_t since = usage->last_close > usage->read_at ? usage->last_close : usage->read_at,
             until = ledger->journal.now, longest = 0;
    uint32_t chosen = ledger->journal.depth;
    for (uint32_t depth = chosen + 1; depth-- > 0 && until > since;
         until = ledger_frame(ledger, depth)->start) {
        uint64_t start = ledger_frame(ledger, depth)->start,
                 ticks = until - (start > since ? start : since);
        chosen = ticks > longest ? depth : chosen;
        longest = ticks > longest ? ticks : longest;
    }
    return 4 * longest >= 3 * (ledger->journal.now - usage->read_at) ? chosen : NO_ONE_FRAME;
}

static uint64_t ticks_in_mpi(const struct ledger *ledger)
{
    const struct caller *caller = caller_of(ledger);
    if (!caller)
        return 0;
    bool is_in_call = caller->call >= IN_OWN_CALL && caller->call_began <= ledger->journal.now;
    return caller->ticks_in_calls + (is_in_call ? ledger->journal.now - caller->call_began : 0);
}

/* The function that the stack is in, or "". */
static const char *open_call(const struct ledger *ledger)
{
    const struct caller *caller = caller_of(ledger);
    return caller && caller->call >= IN_FIRST_FUNCTION
               ? tbk_mpi_process.functions[call_function(caller->call - IN_FIRST_FUNCTION)]
               : "";
}

static int64_t between(int64_t value, int64_t most)
{
    return value < 0 ? 0 : value < most ? value : most;
}

/* The longest that files can have blocked the thread: on a slow disk, each sleep may be for a block
 * that it read or changed. That covers small writes with fsync. */
static int64_t longest_file_waits(struct reading change, int64_t bytes)
{
    enum { BLOCK_BYTES = 4096, NANOSECONDS_PER_BLOCK = 50000000, NANOSECONDS_PER_BYTE = 50 };
    int64_t blocks = (change.from_disk + change.to_disk) / BLOCK_BYTES;
    return NANOSECONDS_PER_BLOCK * between(blocks, change.sleeps) + NANOSECONDS_PER_BYTE * bytes;
}

/* A thread that never slept was not blocked, whatever took its core. Waking up is part of a sleep,
 * though Linux counts it as a wait for the core. */
static struct amounts amounts_of(struct reading change, bool counts_only_disk)
{
    enum { WAKING_NANOSECONDS = 50000 };
    int64_t off = between(change.wall - change.cpu, change.wall),
            no_core = change.sleeps == 0
                          ? off
                          : between(change.run_queue - WAKING_NANOSECONDS * change.sleeps, off),
            read = between(counts_only_disk ? change.from_disk : change.read, change.read),
            written = between(counts_only_disk ? change.to_disk : change.written, change.written);
    return (struct amounts){
        {[BLOCKED] = off - no_core,
         [NO_CORE] = no_core,
         [IN_KERNEL] = change.kernel,
         [FAULTS] = change.faults,
         [READ_BYTES] = read,
         [WRITTEN_BYTES] = written,
         [MEMORY] = change.resident,
         [FILE_WAITS] = between(longest_file_waits(change, read + written), off - no_core)}};
}

/* The ticks in some nanoseconds of a reading. */
static uint64_t ticks_for(int64_t nanoseconds, uint64_t ticks, int64_t wall)
{
    return nanoseconds > 0 ? (uint64_t)(__extension__(unsigned __int128) ticks *
                                        (uint64_t)nanoseconds / (uint64_t)wall)
                           : 0;
}

/* MPI copies large messages in the kernel. So where MPI has a fair part of a reading, kernel time
 * is the program's only as far as its faults and bytes could take as long as that part. */
static void leave_out_copies(struct amounts *amounts, uint64_t in_mpi, uint64_t ticks, int64_t wall)
{
    int64_t *of = amounts->of;
    if (in_mpi <= ticks / 20)
        return;
    uint64_t at_most =
        ticks_for(between(100000 * of[FAULTS] + 10 * (of[READ_BYTES] + of[WRITTEN_BYTES]), wall),
                  ticks, wall);
    if (at_most < in_mpi)
        of[IN_KERNEL] = (int64_t)ticks_for(of[IN_KERNEL], at_most, (int64_t)in_mpi);
}

/* Then the thread waited for them, and not for a message. The bound is above what timebook's own
 * helpers take. */
static bool have_others_worked(struct reading change, int64_t blocked)
{
    enum { LEAST_NANOSECONDS = 500000 };
    return change.other_threads + change.children > LEAST_NANOSECONDS + blocked / 16;
}

static void note_sleep(struct usage *usage, const struct ledger *ledger, struct reading change,
                       const struct amounts *amounts)
{
    enum { FALLING_ASLEEP = 25000 }; /* and waking, in nanoseconds at most */
    const struct caller *caller = caller_of(ledger);
    int64_t blocked = amounts->of[BLOCKED] - amounts->of[FILE_WAITS];
    if (!caller || caller->in_vain_until == 0 || caller->in_vain_until < usage->last_close ||
        blocked <= 8 * amounts->of[FILE_WAITS] || have_others_worked(change, blocked))
        return;
    usage->sleep = blocked;
    uint64_t ticks = ledger->journal.now - usage->read_at,
             in_mpi = ticks_in_mpi(ledger) - usage->calls_before,
             asleep = ticks_for(between(blocked + FALLING_ASLEEP * change.sleeps, change.wall),
                                ticks, change.wall);
    usage->sleep_ticks = in_mpi >= ticks ? 0 : asleep < ticks - in_mpi ? asleep : ticks - in_mpi;
}

/* A fault takes about a microsecond, and a byte half a nanosecond. */
static int64_t lost_in(const struct amounts *amounts, int64_t wall)
{
    const int64_t *of = amounts->of;
    return between(of[BLOCKED] + 1000 * of[FAULTS] + (of[READ_BYTES] + of[WRITTEN_BYTES]) / 2,
                   wall);
}

static void pay_for_readings(struct usage *usage, const struct amounts *amounts, uint64_t ticks,
                             int64_t wall)
{
    uint64_t credit = WAIT_PER_LOST * ticks_for(lost_in(amounts, wall), ticks, wall);
    usage->paid_until -= credit < usage->paid_until ? credit : usage->paid_until;
}

static int64_t kernel_time_of_mpi;

int64_t tbk_private_kernel_time_of_mpi(void)
{
    return SHARED_GET(kernel_time_of_mpi);
}

/* What happened mostly within MPI is MPI's, except for the growth of memory. Returns MPI's time in
 * the kernel. */
static int64_t book(struct usage *usage, struct ledger *ledger, struct reading change)
{
    uint64_t in_mpi = ticks_in_mpi(ledger) - usage->calls_before;
    uint32_t depth = depth_that_ran(usage, ledger);
    struct amounts amounts = amounts_of(change, usage->mpi_uses_sockets && in_mpi > 0);
    bool is_calm = WALL_PER_SMALL_LOSS * lost_in(&amounts, change.wall) < change.wall;
    usage->calm = is_calm ? usage->calm + (uint64_t)change.wall : 0;
    if ((int64_t)in_mpi > 0 && 2 * in_mpi > ledger->journal.now - usage->read_at) {
        const char *function = open_call(ledger);
        usage->mpi_uses_sockets |= change.read > 0 && change.written > 0 && function[0] != '\0' &&
                                   !mpi_is_start_up(function) && !mpi_is_file(function);
        amounts = (struct amounts){{[MEMORY] = change.resident}};
    }
    if ((int64_t)in_mpi > 0)
        leave_out_copies(&amounts, in_mpi, ledger->journal.now - usage->read_at, change.wall);
    tbk_add_loss(&usage->losses, change.wall, amounts.of[BLOCKED] + amounts.of[IN_KERNEL]);
    pay_for_readings(usage, &amounts, ledger->journal.now - usage->read_at, change.wall);
    if (depth == NO_ONE_FRAME) {
        add_up(&usage->in_short_frames, &amounts);
    } else {
        add_up(&usage->by_depth[depth], &amounts);
        usage->booked_depth = depth > usage->booked_depth ? depth : usage->booked_depth;
    }
    if (depth == ledger->journal.depth)
        note_sleep(usage, ledger, change, &amounts);
    return change.kernel - amounts.of[IN_KERNEL];
}

/* A poll that found nothing, a sleep, and another poll: the program waits for MPI. */
void tbk_usage_settle_sleep(struct usage *usage, struct ledger *ledger)
{
    if (usage->sleep > 0 && mpi_is_poll(open_call(ledger)) &&
        tbk_calls_lengthen(ledger, usage->sleep_ticks)) {
        usage->by_depth[ledger->journal.depth].of[BLOCKED] -= usage->sleep;
        usage->by_depth[ledger->journal.depth].of[NAPS] += usage->sleep;
        tbk_add_loss(&usage->losses, 0, -usage->sleep);
        usage->calls_before += usage->sleep_ticks;
    }
    usage->sleep = 0;
}

/* A program without accounts of its own has few to tell apart. So while it loses nothing and makes
 * calls in quick succession, all its ranks read together on a beat, and ever more rarely. */
static uint64_t next_reading(struct usage *usage, uint64_t now, struct reading change,
                             uint64_t ticks)
{
    uint64_t wait = WAIT_PER_COST * usage->cost, soonest = now + LEAST_WAIT_PER_COST * usage->cost;
    if (usage->paid_until + MOST_WAITS_SAVED * wait < now)
        usage->paid_until = now - MOST_WAITS_SAVED * wait;
    /* A snapshot asks for a reading out of turn, which must not put off the others. */
    usage->paid_until = (usage->paid_until < now ? usage->paid_until : now) + wait;
    if (usage->paid_until <= soonest)
        return soonest;
    if (SHARED_GET(tbk_default_book.unasked) && ticks > 0 && change.wall > 0) {
        uint64_t period = period_up_to(usage->calm / CALM_PER_WAIT, BEAT);
        period = period > BEAT ? period : 2 * BEAT;
        usage->paid_until = now + ticks_for((int64_t)nanoseconds_until(period), ticks, change.wall);
    }
    return usage->paid_until;
}

/* Each sleep between polls needs its reading. So a rank that has had one lately comes by often, and
 * reads whenever a pause follows a poll in vain. Returns whether the reading can wait. */
static bool watches_for_nap(const struct usage *usage, struct stack *stack)
{
    const struct ledger *ledger = &stack->ledger;
    const struct caller *caller = caller_of(ledger);
    uint64_t now = ledger->journal.now, pause = LEAST_WAIT_PER_COST * usage->cost;
    if (stack->due == 0 || now >= usage->due ||
        (caller && caller->in_vain_until >= usage->read_at &&
         caller->in_vain_until + pause / 2 < now))
        return false;
    stack->due = now < usage->may_nap_until ? now + pause : usage->due;
    return true;
}

/* The owner reads at the first edge after a reading is due. So if one is long overdue, hardly any
 * frame has ended since the last. */
void tbk_usage_complete_copy(const struct stack *stack, struct ledger *copy)
{
    const struct usage *own = usage_of(&stack->ledger);
    struct usage *usage = usage_of(copy);
    if (!usage || stack == current_stack() || !own->is_running || stack->timeline.orders.halted ||
        own->offset != timeline_offset(&stack->timeline) || stack->due == UINT64_MAX ||
        copy->journal.now < stack->due + 4 * (stack->due - own->read_at))
        return;
    usage->read_at = own->read_at;
    usage->calls_before = own->calls_before;
    usage->mpi_uses_sockets = own->mpi_uses_sockets;
    struct counters counters = own->counters;
    struct reading change = tbk_counters_read(&counters, false);
    double seconds = (double)(copy->journal.now - own->read_at) / tbk_clock_ticks_per_second();
    change.wall = between((int64_t)(1e9 * seconds), change.wall); /* the copy may end earlier */
    if (counters.unknown == own->counters.unknown)                /* or else the thread has ended */
        book(usage, copy, change);
}

void tbk_usage_read_if_due(struct usage *usage, struct stack *stack)
{
    struct ledger *ledger = &stack->ledger;
    bool runs = !stack->timeline.orders.halted;
    uint64_t offset = timeline_offset(&stack->timeline);
    if (runs == usage->is_running &&
        (!runs || (offset == usage->offset &&
                   (ledger->journal.now < stack->due || watches_for_nap(usage, stack)))))
        return;
    uint64_t began = tbk_clock_ticks();
    struct reading change = tbk_counters_read(&usage->counters, true);
    note_resident(usage, ledger);
    bool has_run_on = usage->is_running && offset == usage->offset;
    uint64_t ticks = has_run_on ? ledger->journal.now - usage->read_at : 0;
    if (has_run_on)
        SHARED_SET(kernel_time_of_mpi, kernel_time_of_mpi + book(usage, ledger, change));
    bool has_napped = usage->sleep > 0;
    if (mpi_is_poll(open_call(ledger)))
        tbk_usage_settle_sleep(usage, ledger);
    uint64_t cost = tbk_clock_ticks() - began;
    /* A reading that was interrupted must not put the next one far off, so the estimate starts
     * from nothing and rises slowly. */
    usage->cost = (3 * usage->cost + (cost < 4 * usage->cost ? cost : 4 * usage->cost)) / 4 + 1;
    usage->spent += usage->cost;
    usage->is_running = runs;
    usage->offset = offset;
    usage->read_at = ledger->journal.now;
    usage->calls_before = ticks_in_mpi(ledger);
    uint64_t now = ledger->journal.now;
    if (has_napped)
        usage->may_nap_until = now + ticks_for(NAPS_REMEMBERED, ticks, change.wall);
    usage->due = has_napped ? now + 2 * usage->cost : next_reading(usage, now, change, ticks);
    stack->due = now < usage->may_nap_until ? now + 2 * usage->cost : usage->due;
}
