/* Random programs, held to a model that keeps every frame and works the figures out afterwards.
 * TEST_SEED picks other programs. With TEST_REAL_CLOCK they run on the processor's counter, where
 * only counts can be compared. With TEST_METER, a meter that reads the clock must equal time. */
#include <stdlib.h>
#include <string.h>
#include <timebook/meters.h>

#include "books.h"

enum { FIRST = TBK_MISC, ACCOUNTS = TBK_FIRST_USER, PROGRAMS = 60, STEPS = 6000, OPEN = ACCOUNTS };

struct frame {
    tbk_account name;
    int parent; /* -1 at the top */
    long start, end;
    bool open, gone;
};

struct figures {
    long of[3]; /* by tbk_figure */
};

static struct frame frames[STEPS + TBK_MAX_DEPTH];
static int frame_count, stack[TBK_MAX_DEPTH], depth;
static struct {
    int depth, count;
} closed_early[ACCOUNTS];
static long now, origin, mistakes;
static bool exact, metered;
static unsigned short random_state[3];

static int below(int limit)
{
    return (int)(nrand48(random_state) % limit);
}

static void model_start(tbk_account name)
{
    frames[frame_count] = (struct frame){name, depth ? stack[depth - 1] : -1, now, 0, true, false};
    stack[depth++] = frame_count++;
    if (name != TBK_NONE)
        closed_early[name].count = 0;
}

static void model_close(tbk_account name)
{
    struct frame *frame = &frames[stack[--depth]];
    *frame = (struct frame){name, frame->parent, frame->start, now, false, name == TBK_NONE};
    for (int account = 0; account < ACCOUNTS; account++)
        if (account == name || closed_early[account].depth > depth)
            closed_early[account].count = 0;
}

static tbk_account innermost(void)
{
    return depth ? frames[stack[depth - 1]].name : TBK_NONE;
}

static int model_missed_stops(int target)
{
    int early[ACCOUNTS] = {0};
    for (; depth > target; mistakes++) {
        if (innermost() != TBK_NONE)
            early[innermost()]++;
        model_close(innermost());
    }
    model_close(innermost());
    for (int account = 0; account < ACCOUNTS; account++) {
        if (early[account] > 0) {
            closed_early[account].count = early[account];
            closed_early[account].depth = depth;
        }
    }
    return TBK_ERR_MISSED_STOP;
}

static int model_stop(tbk_account name)
{
    if (name != TBK_NONE && innermost() != name && closed_early[name].count > 0 &&
        closed_early[name].depth == depth) {
        closed_early[name].count--;
        return TBK_ERR_OVERLAP;
    }
    if (depth == 0) {
        mistakes++;
        return TBK_ERR_NO_START;
    }
    if (name == TBK_NONE || innermost() == name || innermost() == TBK_NONE) {
        model_close(name);
        return 0;
    }
    for (int target = depth; target > 0; target--)
        if (frames[stack[target - 1]].name == name)
            return model_missed_stops(target);
    mistakes++;
    model_close(innermost());
    return TBK_ERR_WRONG_NAME;
}

static void model_reset(void)
{
    for (int i = 0; i < depth; i++) {
        frames[i] = (struct frame){frames[stack[i]].name, i - 1, now, 0, true, false};
        stack[i] = i;
    }
    frame_count = depth;
    origin = now;
    mistakes = 0;
}

static int parent_of(int frame)
{
    do
        frame = frames[frame].parent;
    while (frame >= 0 && frames[frame].gone);
    return frame;
}

static int name_of(int frame)
{
    return frames[frame].name == TBK_NONE ? OPEN : frames[frame].name;
}

static long length_of(int frame)
{
    return (frames[frame].open ? now : frames[frame].end) - frames[frame].start;
}

static void model_accounts(struct figures accounts[ACCOUNTS + 1])
{
    memset(accounts, 0, (ACCOUNTS + 1) * sizeof *accounts);
    long outside = now - origin;
    for (int frame = 0; frame < frame_count; frame++) {
        if (frames[frame].gone)
            continue;
        int up = parent_of(frame);
        *(up < 0 ? &outside : &accounts[name_of(up)].of[TBK_SELF]) -= length_of(frame);
        while (up >= 0 && name_of(up) != name_of(frame))
            up = parent_of(up);
        long *of = accounts[name_of(frame)].of;
        of[TBK_SELF] += length_of(frame);
        of[TBK_INCLUSIVE] += up < 0 ? length_of(frame) : 0;
        of[TBK_CALLS] += !frames[frame].open;
    }
    for (int figure = TBK_SELF; figure <= TBK_INCLUSIVE; figure++) {
        accounts[TBK_MISC].of[figure] += outside;
        accounts[TBK_WHOLE].of[figure] = now - origin;
    }
}

static const char *text_of(int account)
{
    return account == OPEN ? "(open)" : tbk_account_name(account);
}

static bool reads_agree(void)
{
    struct figures accounts[ACCOUNTS + 1];
    model_accounts(accounts);
    bool agree = true;
    for (tbk_figure figure = exact ? TBK_SELF : TBK_CALLS; figure <= TBK_CALLS; figure++) {
        long sum = 0;
        for (int account = 0; account < ACCOUNTS; account++) {
            agree &= tbk_read(account, figure) == (double)accounts[account].of[figure];
            sum += accounts[account].of[figure];
        }
        agree &= tbk_read_sum(0, ACCOUNTS - 1, figure) == (double)sum;
    }
    if (metered) {
        int account = below(ACCOUNTS); /* just one, since each reading copies the books */
        uint64_t calls;
        double self[TBK_MAX_METERS], inclusive[TBK_MAX_METERS];
        tbk_read_meters(account, &calls, self, inclusive);
        agree &= self[0] == (double)accounts[account].of[TBK_SELF] &&
                 inclusive[0] == (double)accounts[account].of[TBK_INCLUSIVE];
    }
    return agree;
}

static int64_t read_clock(void *unused)
{
    (void)unused;
    return (int64_t)tbk_now();
}

static bool row_agrees(json_t *row, struct figures model)
{
    if (!row)
        return model.of[TBK_CALLS] == 0 && model.of[TBK_INCLUSIVE] == 0;
    return figure(row, "calls", "sum") == (double)model.of[TBK_CALLS] &&
           (!exact || (figure(row, "self", "sum") == (double)model.of[TBK_SELF] &&
                       figure(row, "inclusive", "sum") == (double)model.of[TBK_INCLUSIVE]));
}

static bool paths_agree(void)
{
    enum { MOST = STEPS + TBK_MAX_DEPTH };
    static int row_of[MOST], child[MOST + 1][ACCOUNTS + 1];
    static struct figures model[MOST];
    memset(child, -1, sizeof child);
    memset(model, 0, sizeof model);
    size_t index;
    json_t *row;
    json_array_foreach (sheet("paths"), index, row) {
        const char *name = json_string_value(json_object_get(row, "name"));
        int parent =
            json_is_null(json_object_get(row, "parent")) ? MOST : (int)field(row, "parent");
        child[parent][name[0] == '(' ? OPEN : tbk_account_named(name)] = (int)index;
    }
    for (int frame = 0; frame < frame_count; frame++) {
        if (frames[frame].gone)
            continue;
        int up = parent_of(frame);
        row_of[frame] = child[up < 0 ? MOST : row_of[up]][name_of(frame)];
        if (row_of[frame] < 0)
            return false;
        if (up >= 0)
            model[row_of[up]].of[TBK_SELF] -= length_of(frame);
        model[row_of[frame]].of[TBK_SELF] += length_of(frame);
        model[row_of[frame]].of[TBK_INCLUSIVE] += length_of(frame);
        model[row_of[frame]].of[TBK_CALLS] += !frames[frame].open;
    }
    json_array_foreach (sheet("paths"), index, row)
        if (!row_agrees(row, model[index]) ||
            (model[index].of[TBK_CALLS] == 0 && field(row, "open") != 1))
            return false;
    return true;
}

static bool file_agrees(bool count_mistakes)
{
    struct figures accounts[ACCOUNTS + 1];
    model_accounts(accounts);
    bool agree = load_books() && books_balance() && paths_agree();
    for (int account = 0; account <= OPEN; account++)
        agree &= row_agrees(row_named("accounts", text_of(account)), accounts[account]);
    return agree && (!count_mistakes || misuse(NULL, NULL) == (double)mistakes);
}

/* Each program has its own character, so that some outlast the journal at many depths. */
struct character {
    int names, usual_depth, named_in_100, sloppy_in_1000;
};

static bool take_step(const struct character *character)
{
    tbk_account name = FIRST + below(character->names);
    int ticks = below(3) ? below(50) : 0;
    now += ticks;
    pass_time(ticks);
    if (below(400) == 0) {
        tbk_stop_timing();
        spend(name, 1000);
        tbk_start_timing();
    }
    if (depth < TBK_MAX_DEPTH && below(100) < (depth < character->usual_depth ? 90 : 40)) {
        name = below(100) < character->named_in_100 ? name : TBK_NONE;
        model_start(name);
        return (name == TBK_NONE ? tbk_start() : tbk_start_as(name)) == 0;
    }
    if (below(40) == 0)
        name = TBK_NONE;
    else if (innermost() != TBK_NONE && below(1000) >= character->sloppy_in_1000)
        name = innermost();
    int expected = model_stop(name);
    if (below(4) > 0 || depth == TBK_MAX_DEPTH)
        return tbk_stop(name) == expected;
    model_start(TBK_NONE);
    return tbk_lap(name) == expected;
}

static bool run_program(void)
{
    static const int depths[] = {0, 1, 2, 5, 20, 290};
    struct character character = {1 + below(ACCOUNTS - FIRST), depths[below(6)], 50 * below(3),
                                  below(2) * below(100)};
    /* An overlap whose first half was before the reset is counted anew, which the model ignores. */
    bool count_mistakes = true;
    for (int account = 0; account < ACCOUNTS; account++)
        count_mistakes &= closed_early[account].count == 0;
    tbk_reset();
    model_reset();
    for (int step = 1; step <= STEPS; step++) {
        if (below(1500) == 0)
            character.usual_depth = depths[below(6)];
        if (!take_step(&character) || (below(300) == 0 && !reads_agree()) ||
            (step % (STEPS / 2) == 0 && !file_agrees(count_mistakes))) {
            printf("# differs at step %d\n", step);
            return false;
        }
    }
    return true;
}

int main(void)
{
    const char *seed = getenv("TEST_SEED");
    random_state[1] = (unsigned short)(seed ? strtol(seed, NULL, 10) : 1);
    exact = !getenv("TEST_REAL_CLOCK");
    if (exact)
        use_test_clock();
    metered = getenv("TEST_METER") &&
              tbk_add_meter(&(tbk_meter){sizeof(tbk_meter), "clock", .read = read_clock}) == 0;
    tbk_start_timing();
    int agreed = 0;
    while (agreed < PROGRAMS && run_program())
        agreed++;
    is(agreed, PROGRAMS, "codes, reads, accounts and paths agree with the model");
    return tap_done();
}
