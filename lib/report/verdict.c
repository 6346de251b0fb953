#include "report/verdict.h"

#include <math.h>

#include "analysis/losses.h"
#include "features/mpi_time/sheets.h"
#include "features/openmp/sheets.h"
#include "features/resources/sheets.h"
#include "profile/core_sheets.h"

/* The least shares of the run that are worth a sentence. */
#define WAITING_SHARE 0.10
#define MPI_SHARE 0.20
#define MISC_SHARE 0.20
#define OVERHEAD_SHARE 0.01

/* Ranks leave MPI_Init this far apart, which is no fault of the program. */
#define LEAST_LOSS_SECONDS 0.01

/* An account is distorted if timing it takes this much of its time. */
#define DISTORTION 0.10

/* An account is a loop that polls if its polls take this much of its work. */
#define POLLING_PART 0.10

/* A section is serial if one rank does this much of its work. */
#define SERIAL_PART 0.95

struct judge {
    struct document *document;
    const struct profile *profile;
    const struct sheet *accounts;
    double ranks; /* that timed */
    double span;
    bool has_accounts; /* the program's own; without, there is nothing but MISC to name */
    struct verdict verdict;
};

static void find(struct judge *judge, double seconds, const char *sentence)
{
    struct verdict *verdict = &judge->verdict;
    size_t at = verdict->count < MAX_FINDINGS ? verdict->count++ : MAX_FINDINGS;
    for (; at > 0 && verdict->findings[at - 1].seconds < seconds; at--)
        if (at < MAX_FINDINGS)
            verdict->findings[at] = verdict->findings[at - 1];
    if (at < MAX_FINDINGS)
        verdict->findings[at] = (struct finding){seconds, sentence};
}

/* Such as "1.20 s (30% of the run)". */
static const char *amount(const struct judge *judge, double seconds)
{
    return tbk_document_text(judge->document, "%s (%.0f%% of the run)",
                             tbk_format(FORMAT_SECONDS, seconds).text, 100 * seconds / judge->span);
}

static bool is_named(const struct judge *judge, const struct sheet *sheet, uint32_t row,
                     const char *name)
{
    return strcmp(profile_key(judge->profile, sheet, row, 0), name) == 0;
}

static const char *in_account(const struct judge *judge, const char *account)
{
    return judge->has_accounts ? tbk_document_text(judge->document, " in %s", account) : "";
}

static bool matters(const struct judge *judge, double seconds, double share)
{
    return seconds >= share * judge->span && seconds >= LEAST_LOSS_SECONDS;
}

/* Such as "rank 3 on node7". */
static const char *slowest_of(const struct judge *judge, const struct sheet *work, uint32_t row)
{
    const char *host = ((const struct peak *)sheet_cell(work, row, WORK_SLOWEST))->host;
    return tbk_document_text(judge->document, "rank %.0f%s%s",
                             sheet_spread(work, row, WORK_WORK)->max_rank, host[0] ? " on " : "",
                             host);
}

static const char *name_at(const struct judge *judge, const struct sheet *work, uint32_t row)
{
    return profile_key(judge->profile, work, row, 0);
}

static uint32_t row_of_whole(const struct judge *judge, const struct sheet *work)
{
    return tbk_profile_find_row(judge->profile, work, NO_ROW, (const char *[]){WHOLE_NAME});
}

static const struct spread *spread_in(const struct judge *judge, const struct schema *schema,
                                      const char *account, int column)
{
    static const struct spread none;
    const struct sheet *sheet = profile_sheet_of(judge->profile, schema);
    uint32_t row = tbk_profile_find_row(judge->profile, sheet, NO_ROW, &account);
    return row == NO_ROW ? &none : sheet_spread(sheet, row, column);
}

/* The slowest rank's time off its core, if that is most of the imbalance. Otherwise 0. A thread
 * that waits for its own team is blocked too, but by work. */
static double time_off_core(const struct judge *judge, const struct sheet *work, uint32_t row,
                            enum resource kind)
{
    const struct spread *all = sheet_spread(work, row, WORK_WORK);
    const char *account = name_at(judge, work, row), *names[] = {account, SHORT_FRAMES};
    double seconds = 0, excess = -spread_in(judge, &tbk_openmp_schema, account, OPENMP_UNEVEN)->max;
    for (size_t i = 0; i < (strcmp(account, WHOLE_NAME) == 0 ? 1 : 2); i++) {
        const struct spread *off = spread_in(judge, &tbk_resources_schema, names[i], kind);
        seconds += off->max_rank == all->max_rank ? off->max : 0;
        excess += off->max_rank == all->max_rank ? imbalance_of(off, judge->ranks) : 0;
    }
    return excess > imbalance_of(all, judge->ranks) / 2 ? fmin(seconds, all->max) : 0;
}

static void find_uneven(struct judge *judge, const struct sheet *work, uint32_t row,
                        const char *where, double seconds)
{
    double blocked = time_off_core(judge, work, row, BLOCKED),
           no_core = time_off_core(judge, work, row, NO_CORE);
    if (blocked + no_core > 0) {
        find(judge, seconds,
             tbk_document_text(judge->document,
                               "Ranks wait for %s, which %s for %s%s. That costs about %s.",
                               slowest_of(judge, work, row),
                               blocked > 0 ? "is blocked (asleep, or waiting for a disk or a lock)"
                                           : "has no core",
                               tbk_format(FORMAT_SECONDS, blocked > 0 ? blocked : no_core).text,
                               where, amount(judge, seconds)));
        return;
    }
    const struct spread *spread = sheet_spread(work, row, WORK_WORK);
    const char *how =
        spread->max >= SERIAL_PART * spread->sum
            ? "does it alone, as a serial section"
            : tbk_document_text(judge->document, "takes %s, against %s on average",
                                tbk_format(FORMAT_SECONDS, spread->max).text,
                                tbk_format(FORMAT_SECONDS, spread->sum / judge->ranks).text);
    find(judge, seconds,
         tbk_document_text(judge->document,
                           "The work%s is uneven: %s %s, and balancing it would save about %s.",
                           where, slowest_of(judge, work, row), how, amount(judge, seconds)));
}

static void find_uneven_account(struct judge *judge, const struct sheet *work, uint32_t row,
                                double seconds)
{
    find_uneven(judge, work, row, in_account(judge, name_at(judge, work, row)), seconds);
}

/* The time between polls looks like work, and those who wait have most of it. */
static bool is_waiting_by_polls(const struct judge *judge, const struct sheet *work, uint32_t row)
{
    const struct spread *spread = sheet_spread(work, row, WORK_WORK);
    return spread->max_rank != sheet_spread(work, row_of_whole(judge, work), WORK_WORK)->max_rank &&
           tbk_mpi_seconds_polling(judge->profile, name_at(judge, work, row)) >
               POLLING_PART * spread->sum;
}

enum measure { BY_IMBALANCE, BY_TOTAL };
enum { LEADERS = 3 };

/* The accounts with the most of a measure, largest first. Those that are lacking have 0. */
struct leaders {
    uint32_t rows[LEADERS + 1];
    double seconds[LEADERS + 1];
};

static struct leaders leaders_by(const struct judge *judge, const struct sheet *work,
                                 enum measure measure)
{
    struct leaders leaders = {{0}, {0}};
    for (uint32_t row = 0; row < work->count; row++) {
        const struct spread *spread = sheet_spread(work, row, WORK_WORK);
        double seconds = measure == BY_TOTAL ? spread->sum : imbalance_of(spread, judge->ranks);
        if (is_named(judge, work, row, WHOLE_NAME) || is_waiting_by_polls(judge, work, row))
            continue;
        size_t at = LEADERS;
        for (; at > 0 && leaders.seconds[at - 1] < seconds; at--) {
            leaders.rows[at] = leaders.rows[at - 1];
            leaders.seconds[at] = leaders.seconds[at - 1];
        }
        leaders.rows[at] = row;
        leaders.seconds[at] = seconds;
    }
    return leaders;
}

/* Balancing one alone would not save its imbalance. And beyond that of the ranks' totals, the
 * waiting is theirs only if ranks meet between them, which no figure shows. */
static void find_offsetting(struct judge *judge, const struct sheet *work,
                            const struct leaders *uneven, double to_save, double in_total)
{
    size_t count = matters(judge, uneven->seconds[2], WAITING_SHARE) ? 3 : 2;
    const char *places = "";
    for (size_t i = 0; i < count; i++)
        places = tbk_document_text(judge->document, "%s%s in %s (most on %s)", places,
                                   i == 0           ? ""
                                   : i + 1 == count ? " and"
                                                    : ",",
                                   name_at(judge, work, uneven->rows[i]),
                                   slowest_of(judge, work, uneven->rows[i]));
    find(
        judge, to_save,
        tbk_document_text(
            judge->document, "The work%s is uneven, and balancing %s would save about %s%s.",
            places, count == 2 ? "both" : "them", amount(judge, to_save),
            matters(judge, to_save - in_total, WAITING_SHARE)
                ? ", unless ranks wait for a slow rank that keeps changing: the figures cannot tell"
                : ""));
}

static void find_uneven_work(struct judge *judge, double to_save)
{
    const struct sheet *work = profile_sheet_of(judge->profile, &tbk_work_schema);
    struct leaders uneven = leaders_by(judge, work, BY_IMBALANCE);
    uint32_t first = uneven.rows[0], whole = row_of_whole(judge, work);
    double most = uneven.seconds[0], next = uneven.seconds[1],
           in_total = imbalance_of(sheet_spread(work, whole, WORK_WORK), judge->ranks);
    if (most == 0 || !matters(judge, to_save, WAITING_SHARE))
        return;
    if (most < in_total / 2 && matters(judge, in_total, WAITING_SHARE)) {
        find_uneven(judge, work, whole,
                    tbk_document_text(judge->document, " in many accounts, above all %s,",
                                      name_at(judge, work, first)),
                    in_total);
    } else if (!matters(judge, next, WAITING_SHARE)) {
        find_uneven_account(judge, work, first, fmin(most, to_save));
    } else if (to_save >= most + next / 2) {
        find_uneven_account(judge, work, first, most);
        find_uneven_account(judge, work, uneven.rows[1], fmin(next, to_save - most));
    } else {
        find_offsetting(judge, work, &uneven, to_save, in_total);
    }
}

static void find_moving(struct judge *judge, double seconds)
{
    const struct sheet *work = profile_sheet_of(judge->profile, &tbk_work_schema);
    struct leaders largest = leaders_by(judge, work, BY_TOTAL);
    const char *where = !judge->has_accounts || largest.seconds[0] == 0
                            ? ""
                            : tbk_document_text(judge->document, "; most work is in %s",
                                                name_at(judge, work, largest.rows[0]));
    find(
        judge, seconds,
        tbk_document_text(
            judge->document,
            "Ranks wait %s for a slow rank that keeps changing, which their totals of work hide%s.",
            amount(judge, seconds), where));
}

/* Such as "MPI_Recv in halo": the call in which even the rank that waited least spent most. */
static const char *busiest_call(const struct judge *judge, bool of_files)
{
    const struct sheet *calls = profile_sheet_of(judge->profile, &tbk_mpi_schema);
    const struct sheet *sizes = profile_sheet_of(judge->profile, &tbk_mpi_sizes_schema);
    uint32_t busiest = NO_ROW,
             own = of_files ? NO_ROW
                            : tbk_profile_find_row(judge->profile, sizes, NO_ROW,
                                                   (const char *[]){OWN_COLLECTIVE, "0"});
    double most = own == NO_ROW ? -1
                                : sheet_number(sizes, own, SIZE_LONG_CALLS) *
                                      sheet_number(sizes, own, SIZE_FASTEST);
    for (uint32_t row = 0; row < calls->count; row++) {
        const char *function = profile_key(judge->profile, calls, row, 1);
        double seconds = sheet_spread(calls, row, CALL_SECONDS)->min * sheet_count(calls, row);
        if (seconds > most && !tbk_mpi_is_start_up(function) &&
            tbk_mpi_is_file(function) == of_files) {
            most = seconds;
            busiest = row;
        }
    }
    if (busiest == NO_ROW)
        return own == NO_ROW ? "MPI" : "timebook's own collectives";
    return tbk_document_text(judge->document, "%s%s",
                             profile_key(judge->profile, calls, busiest, 1),
                             in_account(judge, profile_key(judge->profile, calls, busiest, 0)));
}

static void find_losses(struct judge *judge)
{
    struct document *document = judge->document;
    struct losses losses = tbk_losses(judge->profile);
    if (matters(judge, losses.files, MPI_SHARE))
        find(judge, losses.files,
             tbk_document_text(document, "MPI-IO takes %s, above all %s.",
                               amount(judge, losses.files), busiest_call(judge, true)));
    if (judge->ranks < 2)
        return;
    find_uneven_work(judge, losses.uneven);
    bool moves = matters(judge, losses.moving, WAITING_SHARE),
         bound = matters(judge, losses.transfer, MPI_SHARE);
    if (moves)
        find_moving(judge, losses.moving);
    if (bound)
        find(judge, losses.transfer,
             tbk_document_text(document,
                               "The run is bound by communication: it takes %s, above all %s.",
                               amount(judge, losses.transfer), busiest_call(judge, false)));
    double unclear = losses.unclear + (moves ? 0 : losses.moving) + (bound ? 0 : losses.transfer);
    if (matters(judge, unclear, MPI_SHARE))
        find(judge, unclear,
             tbk_document_text(document,
                               "MPI calls take %s, and the figures cannot tell whether that is "
                               "waiting or transfer.",
                               amount(judge, unclear)));
}

/* An account's self time may be work, or waiting for another's, so none is blamed. */
static void find_uneven_self_time(struct judge *judge)
{
    double most = 0;
    for (uint32_t row = 0; row < judge->accounts->count; row++)
        most =
            fmax(most, imbalance_of(sheet_spread(judge->accounts, row, FIGURE_SELF), judge->ranks));
    if (most >= WAITING_SHARE * judge->span)
        find(judge, most,
             tbk_document_text(judge->document,
                               "Self times exceed their average over ranks by up to %s, but the "
                               "figures cannot tell work from "
                               "waiting: for that, link libtimebook-pmpi or use timebook run.",
                               amount(judge, most)));
}

static void find_unaccounted(struct judge *judge, bool is_split)
{
    const struct sheet *sheet =
        is_split ? profile_sheet_of(judge->profile, &tbk_work_schema) : judge->accounts;
    uint32_t misc =
        tbk_profile_find_row(judge->profile, sheet, NO_ROW, (const char *[]){MISC_NAME});
    double seconds =
        misc == NO_ROW
            ? 0
            : sheet_spread(sheet, misc, is_split ? WORK_WORK : FIGURE_SELF)->sum / judge->ranks;
    if (judge->has_accounts && seconds >= MISC_SHARE * judge->span)
        find(judge, seconds,
             tbk_document_text(judge->document,
                               "%s is unaccounted in MISC: put frames around it to see what it is.",
                               amount(judge, seconds)));
}

static void find_distortion(struct judge *judge)
{
    const struct sheet *overhead = profile_sheet_of(judge->profile, &tbk_overhead_schema),
                       *accounts = judge->accounts;
    double per_call = overhead->count > 0 ? sheet_average(overhead, 0, OVERHEAD_PER_CALL) : 0,
           most = 0;
    uint32_t worst = NO_ROW;
    for (uint32_t row = 0; row < accounts->count; row++) {
        double cost = per_call * sheet_spread(accounts, row, FIGURE_CALLS)->sum;
        if (cost > most &&
            cost >= DISTORTION * sheet_spread(accounts, row, FIGURE_INCLUSIVE)->sum) {
            most = cost;
            worst = row;
        }
    }
    if (worst != NO_ROW && most / judge->ranks >= OVERHEAD_SHARE * judge->span)
        find(judge, most / judge->ranks,
             tbk_document_text(
                 judge->document,
                 "%s is so short, at %s a call, that timing distorts it and costs %s: time a "
                 "larger piece.",
                 profile_key(judge->profile, accounts, worst, 0),
                 tbk_format(FORMAT_SECONDS, sheet_spread(accounts, worst, FIGURE_INCLUSIVE)->sum /
                                                (most / per_call))
                     .text,
                 amount(judge, most / judge->ranks)));
}

static void find_idle_threads(struct judge *judge, int column)
{
    struct thread_loss loss = tbk_profile_thread_loss(judge->profile, column);
    if (!matters(judge, loss.seconds, WAITING_SHARE))
        return;
    bool is_serial = column == OPENMP_SERIAL, names_account = judge->has_accounts || !loss.region;
    const char *where = names_account ? in_account(judge, loss.account)
                                      : tbk_document_text(judge->document, " %s %s",
                                                          is_serial ? "before" : "in", loss.region);
    find(judge, loss.seconds,
         tbk_document_text(
             judge->document, "%s%s%s: %s would save about %s.",
             is_serial ? "Threads are idle in serial code" : "Threads have uneven work",
             where[0] ? ", above all" : "", where,
             is_serial ? "using them all" : "balancing all regions", amount(judge, loss.seconds)));
}

struct verdict tbk_verdict(struct document *document, const struct profile *profile)
{
    struct judge judge = {document, profile, profile_sheet_of(profile, &tbk_accounts_schema),
                          .verdict = {0}};
    uint32_t whole = tbk_profile_account(profile, WHOLE_NAME);
    bool is_split = tbk_profile_is_split(profile);
    judge.span =
        is_split
            ? sheet_spread(profile_sheet_of(profile, &tbk_mpi_span_schema), 0, SPAN_SECONDS)->max
            : tbk_profile_whole(profile).max;
    if (judge.span <= 0)
        return judge.verdict;
    judge.ranks = sheet_count(judge.accounts, whole);
    judge.has_accounts =
        judge.accounts->count > 2 ||
        (judge.accounts->count == 2 && tbk_profile_account(profile, MISC_NAME) == NO_ROW);
    struct unknown_ranks unknown = tbk_profile_unknown_ranks(profile);
    if (is_split)
        find_losses(&judge);
    else if (unknown.bypassed + unknown.on_threads == 0)
        find_uneven_self_time(&judge);
    bool is_one_of_many = profile->incomplete && profile->run.local && profile->run.world_size > 1;
    if ((unknown.bypassed + unknown.on_threads + unknown.untimed > 0 || is_one_of_many) &&
        judge.verdict.count == 0)
        find(&judge, judge.span, "Whether ranks wait for each other is not known.");
    find_idle_threads(&judge, OPENMP_SERIAL);
    find_idle_threads(&judge, OPENMP_UNEVEN);
    if (judge.verdict.count == 0 &&
        tbk_profile_unseen(profile, UNSEEN_RAN) + tbk_profile_unseen(profile, UNSEEN_UNMEASURED) >
            0)
        find(&judge, 0, "Whether threads are idle is not known.");
    find_unaccounted(&judge, is_split);
    find_distortion(&judge);
    return judge.verdict;
}

const char *tbk_verdict_text(struct document *document, const struct verdict *verdict)
{
    const char *text = verdict->count > 0 ? verdict->findings[0].sentence : "Nothing stands out.";
    for (size_t i = 1; i < verdict->count; i++)
        text = tbk_document_text(document, "%s %s", text, verdict->findings[i].sentence);
    return text;
}
