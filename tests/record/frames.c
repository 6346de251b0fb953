#include <errno.h>
#include <string.h>

#include "books.h"

enum { A = TBK_ASSEMBLE, B = TBK_OUTPUT, C = TBK_EXAMINE1 };

static double self(tbk_account account)
{
    return tbk_read(account, TBK_SELF);
}

static double inclusive(tbk_account account)
{
    return tbk_read(account, TBK_INCLUSIVE);
}

static double calls(tbk_account account)
{
    return tbk_read(account, TBK_CALLS);
}

static void before_timing(void)
{
    ok(tbk_stop(A) == 0 && tbk_start() == 0 && tbk_lap(A) == 0 && tbk_reset() == 0,
       "calls before timing do nothing");
    is(tbk_stop_timing(), TBK_ERR_STATE, "timing cannot stop before it starts");
    ok(strstr(printed(tbk_print), "Nothing was recorded"), "the report says that it is empty");
    {
        TBK_SCOPE("around the start");
        tbk_start_timing();
    }
    load_books();
    ok(misuse(NULL, NULL) == 0 && json_array_size(sheet("accounts")) == 2, "and leave no trace");
}

static void nesting(void)
{
    pass_time(1);
    tbk_start();
    pass_time(2);
    spend(B, 4);
    spend(B, 8);
    tbk_stop(A);
    spend(B, 16);
    ok(self(A) == 2 && inclusive(A) == 14 && calls(A) == 1, "self time leaves out nested frames");
    ok(self(B) == 28 && calls(B) == 3, "an account adds up its paths");
    ok(self(TBK_MISC) == 1 && self(TBK_WHOLE) == 31, "MISC is the time outside, WHOLE all of it");
    is(tbk_read_sum(TBK_MISC, TBK_CPL_RECEIVE_OVERHEAD, TBK_SELF), 31, "a range adds up");
    is(tbk_read_sum(A, B, TBK_CALLS), 4, "both its ends are included");
    is(tbk_read_sum(A, INT32_MAX, TBK_INCLUSIVE), 42, "it may reach past the last account");
    load_books();
    is(figure(path_row("ASSEMBLE/OUTPUT"), "inclusive", "sum"), 12, "a path has its own time");
    is(figure(path_row("OUTPUT"), "calls", "sum"), 1, "and calls");
    tbk_spread spread;
    ok(tbk_collected(A, TBK_INCLUSIVE, &spread) == 0 && spread.avg == 14 && spread.ranks == 1,
       "without a collect, tbk_collected reads the own books");
    ok(tbk_collected(C, TBK_SELF, &spread) == 0 && spread.ranks == 0 && spread.max == 0,
       "an unused account has no ranks");
}

static void recursion(void)
{
    tbk_reset();
    for (int depth = 0; depth < TBK_MAX_DEPTH; depth++) {
        tbk_start();
        pass_time(1);
    }
    int status = 0;
    for (int depth = 0; depth < TBK_MAX_DEPTH; depth++)
        status |= tbk_stop(A);
    ok(status == 0 && self(A) == 300 && inclusive(A) == 300 && calls(A) == 300,
       "recursion to 300 counts its time once");
    load_books();
    is((double)json_array_size(sheet("paths")), 300, "and has a path for each depth");
}

static int scoped(bool early)
{
    TBK_SCOPE("outer");
    pass_time(1);
    if (early)
        return 1;
    TBK_SCOPE_AS(A);
    TBK_SCOPE_AS(TBK_NONE);
    pass_time(2);
    return 0;
}

static void laps_and_scopes(void)
{
    tbk_reset();
    tbk_start_as(A);
    pass_time(1);
    tbk_lap(A);
    pass_time(2);
    tbk_lap(B);
    pass_time(4);
    tbk_stop(C);
    ok(self(A) == 1 && self(B) == 2 && self(C) == 4 && self(TBK_MISC) == 0, "laps leave no gaps");
    scoped(true);
    scoped(false);
    load_books();
    is(figure(path_row("outer"), "calls", "sum"), 2, "a scope closes however it is left");
    is(figure(path_row("outer/ASSEMBLE"), "self", "sum"), 2, "scopes nest; TBK_NONE makes none");
}

static void discarding(void)
{
    tbk_reset();
    tbk_start();
    tbk_start_as(C);
    pass_time(1);
    spend(B, 2);
    is(tbk_stop(TBK_NONE), 0, "a frame is discarded");
    tbk_stop(A);
    spend(TBK_MISC, 4);
    pass_time(8);
    load_books();
    ok(self(A) == 1 && !row_named("accounts", "EXAMINE1"), "its time stays with its parent");
    is(figure(path_row("ASSEMBLE/OUTPUT"), "self", "sum"), 2, "its children move up");
    ok(self(TBK_MISC) == 12 && calls(TBK_MISC) == 1 && books_balance(), "a frame may be MISC");
}

static void open_frames(void)
{
    tbk_reset();
    tbk_start_as(A);
    pass_time(1);
    tbk_start();
    pass_time(2);
    spend(B, 4);
    ok(self(A) == 1 && inclusive(A) == 7 && calls(A) == 0,
       "an open named frame is read, but is no call yet");
    load_books();
    ok(field(row_named("accounts", "ASSEMBLE"), "open") == 1 &&
           field(path_row("ASSEMBLE/(open)"), "open") == 1,
       "open frames are marked");
    is(figure(path_row("ASSEMBLE/(open)/OUTPUT"), "self", "sum"), 4, "an unnamed one is (open)");
    ok(books_balance() && strstr(printed(tbk_print), "ASSEMBLE *"),
       "the books balance, and the report marks them");
    tbk_reset();
    pass_time(8);
    tbk_stop(C);
    tbk_stop(A);
    ok(self(C) == 8 && inclusive(A) == 8 && calls(B) == 0 && self(TBK_WHOLE) == 8,
       "a reset restarts open frames");
}

static void halting(void)
{
    tbk_reset();
    tbk_start_timing();
    tbk_stop_timing();
    tbk_start();
    pass_time(1);
    tbk_stop_timing();
    pass_time(100);
    spend(B, 100);
    is(self(TBK_WHOLE), 1, "only the last stop halts the books");
    tbk_start();
    tbk_start_timing();
    pass_time(2);
    tbk_stop(C);
    tbk_stop(A);
    ok(inclusive(A) == 3 && self(TBK_WHOLE) == 3, "the gap is no part of any figure");
    ok(calls(B) == 0 && self(C) == 2, "a frame counts only if some of it is outside the gap");
    tbk_start();
    pass_time(4);
    tbk_stop_timing();
    tbk_stop(B);
    tbk_stop(B);
    tbk_start_timing();
    load_books();
    ok(self(B) == 4 && calls(B) == 1 && misuse(NULL, NULL) == 0, "a frame may close in the gap");
}

static void backward_clock(void)
{
    tbk_reset();
    spend(A, -500);
    spend(B, 3);
    tbk_start();
    tbk_stop(A);
    pass_time(-7);
    spend(B, 4);
    ok(self(A) == 0 && self(B) == 7 && self(TBK_WHOLE) == 7,
       "a step backwards gives zero, and spoils nothing");
    double before = tbk_now();
    pass_time(-5);
    is(tbk_now(), before, "tbk_now stands still");
    pass_time(8);
    is(tbk_now(), before + 3, "until the clock has caught up");
}

static void errno_stays(void)
{
    errno = EDOM;
    for (int i = 0; i < 2000; i++) {
        TBK_SCOPE("errno");
        tbk_start();
        tbk_lap(TBK_EXAMINE2);
        tbk_stop(-5);
    }
    is(errno, EDOM, "frames leave errno alone");
}

int main(void)
{
    use_test_clock();
    before_timing();
    nesting();
    recursion();
    laps_and_scopes();
    discarding();
    open_frames();
    halting();
    backward_clock();
    errno_stays();
    return tap_done();
}
