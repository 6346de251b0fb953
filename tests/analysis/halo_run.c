#include "halo_run.h"

#include <stdlib.h>

#include "core/books/stack.h"
#include "core/calls/polls.h"
#include "core/profile/core_sheets.h"
#include "core/profile/plan.h"
#include "core/snapshot/snapshot.h"
#include "record/instants/marks.h"
#include "record/instants/private.h"
#include "record/sampling/private.h"
#include "sheets/sampling.h"

/* Times are in microseconds. */
enum { STEPS = 320, PROBE_INTERVAL = 9973, TRANSFER = 8, POLL_PERIOD = 400 };

/* The rows of "probes". */
enum function {
    MAIN,
    ADVANCE,
    MOVE,
    FLUX,
    SOLVE,
    DGEMM,
    CHEMISTRY,
    REACT,
    DIFFUSE,
    OUTPUT,
    FUNCTIONS
};

static const struct {
    const char *name;
    uint32_t caller;
} functions[FUNCTIONS] = {{"main", NO_ROW},       {"advance", MAIN},    {"move", ADVANCE},
                          {"flux", MOVE},         {"solve", ADVANCE},   {"dgemm", SOLVE},
                          {"chemistry", ADVANCE}, {"react", CHEMISTRY}, {"diffuse", CHEMISTRY},
                          {"output", ADVANCE}};

enum call { NO_MPI, SENDRECV, RECV, ALLREDUCE, TEST };
static const char *const calls[] = {"MPI_Send",      "MPI_Sendrecv", "MPI_Recv",
                                    "MPI_Allreduce", "MPI_Test",     NULL};

/* A step is these parts. Each is some work, and then perhaps a call. */
static const struct part {
    const char *account;
    double work;
    enum function function;
    enum call call;
} parts[] = {{"flux", 3000, FLUX, SENDRECV},      {"solve", 50, ADVANCE, RECV},
             {"solve", 2600, DGEMM, SENDRECV},    {"chemistry", 700, REACT, NO_MPI},
             {"chemistry", 500, DIFFUSE, NO_MPI}, {"output", 0, OUTPUT, ALLREDUCE}};
enum { PARTS = sizeof parts / sizeof *parts };

/* ---- The model ---- */

/* From 0 to 1. */
static double chance(struct halo_case run, int rank, int step, int what)
{
    uint64_t word =
        scatter(run.seed + 1) ^ (uint64_t)rank << 40 ^ (uint64_t)step << 8 ^ (uint64_t)what;
    for (int round = 0; round < 3; round++)
        word = scatter(word ^ word >> 31);
    return (double)(word >> 11) / 0x1p53;
}

int halo_faulty_rank(struct halo_case run)
{
    return (int)(chance(run, 0, 0, 100) * run.ranks);
}

static double extra_work(struct halo_case run, int rank, int step, enum function function)
{
    int quarter = (run.ranks + 3) / 4, faulty = halo_faulty_rank(run);
    if (run.fault == JUMPING)
        faulty = (int)(chance(run, 0, step, 101) * run.ranks);
    if (run.fault == WANDERING)
        faulty = (faulty + step / (STEPS / 8) * (run.ranks / 8 | 1)) % run.ranks;
    double share = run.is_mended ? 1.0 / run.ranks : rank == faulty;
    if (run.fault == SOME_RANKS)
        share = run.is_mended ? (double)quarter / run.ranks : rank >= run.ranks - quarter;
    bool is_there = run.fault == IN_CALLEES ? function == REACT || function == DIFFUSE
                    : run.fault == ALONE
                        ? function == OUTPUT
                        : function == FLUX && run.fault != NO_FAULT && run.fault <= WANDERING;
    return is_there * share * (run.fault == IN_CALLEES ? 2000 : 4000);
}

/* Each part varies by a few percent, and now and then the system takes the core for a while. */
static double work_of(struct halo_case run, int rank, int step, int index)
{
    double work = parts[index].work + extra_work(run, rank, step, parts[index].function),
           noise = chance(run, rank, step, index);
    if (run.fault == SLOW_CORE)
        work *= 1 + 0.5 * (run.is_mended ? 1.0 / run.ranks : rank == halo_faulty_rank(run));
    if (run.fault == UNSTEADY_CORES)
        work *= 1 + 0.25 * chance(run, rank, step / 10, 102);
    return work * (0.97 + 0.06 * noise) + (work > 0 && noise < 0.1 / (run.ranks + 50)) * 1000;
}

static enum call call_of(struct halo_case run, int rank, int step, int index)
{
    enum call call = parts[index].call;
    if (call == RECV && (run.fault != IN_TURNS || run.is_mended || rank % 2 == 0))
        return NO_MPI;
    return call == ALLREDUCE && run.evidence & RARE_SUMS && step % 10 != 9 ? NO_MPI : call;
}

static size_t place_of(int rank, int step, int index)
{
    return ((size_t)rank * STEPS + (size_t)step) * PARTS + (size_t)index;
}

/* When each rank ends each part. */
static float *ends_of(struct halo_case run)
{
    float *ends = malloc(place_of(run.ranks, 0, 0) * sizeof *ends);
    double *clocks = calloc((size_t)run.ranks, sizeof *clocks),
           *arrivals = calloc((size_t)run.ranks, sizeof *arrivals);
    for (int at = 0; at < STEPS * PARTS; at++) {
        int step = at / PARTS, index = at % PARTS;
        double last = 0;
        for (int rank = 0; rank < run.ranks; rank++)
            last = fmax(last, arrivals[rank] = clocks[rank] + work_of(run, rank, step, index));
        for (int rank = 0; rank < run.ranks; rank++) {
            int left = (rank + run.ranks - 1) % run.ranks, right = (rank + 1) % run.ranks;
            enum call call = call_of(run, rank, step, index);
            double awaited = call == ALLREDUCE  ? last
                             : call == SENDRECV ? fmax(arrivals[left], arrivals[right])
                             : call == RECV ? arrivals[left] + work_of(run, left, step, index + 1)
                                            : 0;
            clocks[rank] = fmax(arrivals[rank], awaited) + (call != NO_MPI) * TRANSFER;
            ends[place_of(rank, step, index)] = (float)clocks[rank];
        }
    }
    free(arrivals);
    free(clocks);
    return ends;
}

double halo_length(struct halo_case run)
{
    float *ends = ends_of(run);
    double seconds = ends[place_of(0, STEPS - 1, PARTS - 1)] / 1e6;
    free(ends);
    return seconds;
}

/* ---- One rank ---- */

static struct {
    uint64_t ticks, start;
    double rate, now, next_probe;
} player;

static uint64_t read_ticks(void)
{
    return player.ticks;
}

static void go_to(double time)
{
    player.now = fmax(player.now, time);
    player.ticks = player.start + (uint64_t)(player.now * player.rate);
}

static void work_until(double end, enum function function)
{
    for (; player.next_probe < end; player.next_probe += PROBE_INTERVAL) {
        if (player.next_probe < player.now)
            continue;
        go_to(player.next_probe);
        tbk_marks_add_probe(marks_of(&tbk_thread_stack->ledger),
                            player.ticks - tbk_thread_stack->offset, 0, function + 1);
    }
    go_to(end);
}

static void call_until(double end, enum call call, call_id id, uint64_t meeting)
{
    while (call == TEST && player.now + POLL_PERIOD < end) {
        uint64_t start = tbk_private_call_begin(id);
        go_to(player.now + POLL_PERIOD);
        tbk_private_poll_end(start, id, false, 8, 0);
    }
    uint64_t start = tbk_private_call_begin(id);
    go_to(end);
    if (call == ALLREDUCE)
        tbk_private_ranks_meet(meeting);
    if (call == TEST)
        tbk_private_poll_end(start, id, true, 8, 0);
    else
        tbk_private_call_end(start, id, 8, 8);
}

static bool has_probes;

/* Stands in for libtimebook-probe. The nodes are already 1 plus their rows. */
static void add_probes(struct profile *profile, const struct profile *totals)
{
    (void)totals;
    for (size_t i = 0; has_probes && i < FUNCTIONS; i++) {
        tbk_profile_own_row(profile, tbk_profile_sheet(profile, &tbk_probes_schema),
                            functions[i].caller, &functions[i].name);
        tbk_own_row(profile, &tbk_origins_schema,
                    (const char *[]){functions[i].name, "solver",
                                     tbk_code_kinds[i == DGEMM ? KIND_BLAS : KIND_OWN]});
    }
    if (has_probes)
        tbk_set_own_row(profile, &tbk_sampling_schema, (const char *[]){TIMER_PERF, STACKS_FULL},
                        (double[SAMPLING_COLUMNS]){[SAMPLING_INTERVAL] = PROBE_INTERVAL / 1e6});
}

static struct profile *play(struct halo_case run, int rank, const float *ends)
{
    tbk_account accounts[PARTS];
    for (int index = 0; index < PARTS && run.evidence & ACCOUNTS; index++)
        accounts[index] = tbk_account_named(parts[index].account);
    player.start = player.ticks += (uint64_t)(1e9 * chance(run, rank, 0, 103));
    player.rate = 1000 * (1 + 1e-4 * chance(run, rank, 0, 104));
    player.now = 0;
    player.next_probe = has_probes ? PROBE_INTERVAL * chance(run, rank, 0, 105) : INFINITY;
    tbk_reset();
    call_until(0, ALLREDUCE, ALLREDUCE, 0);
    for (int at = 0; at < STEPS * PARTS; at++) {
        int step = at / PARTS, index = at % PARTS;
        double work = work_of(run, rank, step, index), end = ends[place_of(rank, step, index)];
        enum call call = call_of(run, rank, step, index);
        call = call == SENDRECV && run.evidence & POLLS ? TEST : call;
        bool has_frame = run.evidence & ACCOUNTS && work > 0;
        if (has_frame)
            tbk_start();
        work_until(call == NO_MPI ? end : player.now + work, parts[index].function);
        if (has_frame)
            tbk_stop(accounts[index]);
        if (call != NO_MPI)
            call_until(end, call, call_from(0, call), (uint64_t)step + 1);
    }
    return tbk_snapshot_from_outside(tbk_thread_stack->book, (struct place){rank, run.ranks, false},
                                     0);
}

/* ---- All ranks ---- */

static void do_nothing(void)
{
}

struct profile *halo_run(struct halo_case run)
{
    static const struct probe_hooks hooks = {add_probes, do_nothing};
    if (tbk_set_clock(read_ticks, 1e9) == 0) {
        setenv("TIMEBOOK_STEP", "off", true);
        tbk_private_watch_mpi(calls, MPI_WATCHED);
        tbk_private_watch_probes(&hooks);
        tbk_start_timing();
    }
    has_probes = run.evidence & PROBES;
    float *ends = ends_of(run);
    struct profile **all = calloc((size_t)run.ranks, sizeof(struct profile *)),
                   *merged = tbk_profile_create();
    struct buffer plan = {0}, proposal = {0};
    tbk_plan_propose(&plan, NULL);
    for (int rank = 0; rank < run.ranks; rank++) {
        all[rank] = play(run, rank, ends);
        merged->run = rank == 0 ? all[rank]->run : merged->run;
        proposal.size = 0;
        tbk_plan_propose(&proposal, all[rank]);
        tbk_planner.merges(plan.data, proposal.data);
    }
    merged->run.local = false;
    for (int rank = 0; rank < run.ranks; rank++) {
        tbk_plan_follow(all[rank], plan.data);
        tbk_profile_merge(merged, all[rank]);
        tbk_profile_destroy(all[rank]);
    }
    tbk_buffer_release(&proposal);
    tbk_buffer_release(&plan);
    free((void *)all);
    free(ends);
    return merged;
}
