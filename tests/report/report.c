/* The text, and names as data. It runs in the environment's locale, with floating-point traps. */
#include <fenv.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "books.h"

static uint64_t nanoseconds;

static uint64_t read_nanoseconds(void)
{
    return nanoseconds;
}

static void work(const char *name, uint64_t ticks)
{
    tbk_start();
    nanoseconds += ticks;
    tbk_stop(tbk_account_named(name));
}

static void empty_run(void)
{
    work("instant", 0);
    const char *text = printed(tbk_print);
    ok(strstr(text, "instant") && !strstr(text, "nan") && !strstr(text, "inf") && load_books(),
       "a run of no time has no NaN");
}

static void layout(void)
{
    tbk_reset();
    tbk_start();
    for (int i = 0; i < 1000; i++)
        work("solve", 12400000);
    work("tiny", 1500);
    work("tinier", 20);
    nanoseconds += 212000000;
    tbk_stop(TBK_INTEGRATION);
    nanoseconds += 999600000;
    const char *expected = ", 13.61 s\n"
                           "\n"
                           "Verdict: Nothing stands out.\n"
                           "\n"
                           "account      calls     self   share  inclusive  self per call\n"
                           "solve        1,000  12.40 s   91.1%    12.40 s        12.4 ms\n"
                           "INTEGRATION      1   212 ms    1.6%    12.61 s         212 ms\n"
                           "tiny             1  1.50 us    0.0%    1.50 us        1.50 us\n"
                           "tinier           1  20.0 ns    0.0%    20.0 ns        20.0 ns\n"
                           "MISC                 1.00 s    7.3%\n"
                           "WHOLE               13.61 s  100.0%\n"
                           "\n"
                           "                         ---- inclusive time ----\n"
                           "call tree         calls    total  share  per call     self\n"
                           "INTEGRATION           1  12.61 s  92.7%   12.61 s   212 ms\n"
                           "  solve           1,000  12.40 s  91.1%   12.4 ms  12.40 s\n"
                           "  (2 small rows)         1.52 us   0.0%\n"
                           "\n"
                           "Clock: tbk_set_clock.\n"
                           "Date: 20";
    const char *text = printed(tbk_print_local);
    if (!ok(strstr(text, expected), "the report scales units, sorts, and folds small paths"))
        fputs(text, stderr);
    load_books();
    ok(figure(row_named("accounts", "tiny"), "self", "avg") == 1500 / 1e9 &&
           figure(row_named("accounts", "WHOLE"), "self", "avg") == 13611601520 / 1e9,
       "doubles come back from the file to the bit");
}

/* In columns, or -1 for text that is not printable UTF-8. */
static int width_of(const char *text, size_t bytes)
{
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0), previous = uselocale(utf8);
    wchar_t wide[512];
    size_t count = mbsnrtowcs(wide, &text, bytes, 512, &(mbstate_t){0});
    int width = count == (size_t)-1 ? -1 : wcswidth(wide, count);
    uselocale(previous);
    freelocale(utf8);
    return width;
}

static void hostile_names(void)
{
    char long_name[TBK_MAX_NAME + 1] = "";
    memset(long_name, 'w', TBK_MAX_NAME);
    const char *names[][2] = {
        {"say \"hi\" \\ 100%s", "say \"hi\" \\ 100%s"},
        {"line\nbreak\t\033[31m", "line\nbreak\t\033[31m"},
        {"Größe e\xcc\x81", "Größe e\xcc\x81"},
        {"計算時間🔥", "計算時間🔥"},
        {"bad\xff", "bad\\xff"},
        {"bad\xfe", "bad\\xfe"},
        {"bad\\xff", "bad\\x5cxff"},
        {"cut \xe8\xa8", "cut \\xe8\\xa8"},
        {"\xed\xa0\x80\xf4\x90\x80\x80\xc0\xaf", "\\xed\\xa0\\x80\\xf4\\x90\\x80\\x80\\xc0\\xaf"},
        {long_name, long_name},
    };
    enum { COUNT = sizeof names / sizeof *names };
    tbk_reset();
    for (int i = 0; i < COUNT; i++)
        work(names[i][0], 1000);
    int found = 0;
    load_books();
    for (int i = 0; i < COUNT; i++)
        found += figure(row_named("accounts", names[i][1]), "calls", "sum") == 1;
    is(found, COUNT, "any name gives valid JSON, and stays different from the others");

    int aligned = 0, unfit = 0, share_column = 0;
    for (const char *line = printed(tbk_print), *end; (end = strchr(line, '\n')); line = end + 1) {
        int width = width_of(line, (size_t)(end - line));
        unfit += width < 0 || width > 100;
        const char *heading = strstr(line, "share"), *share = strstr(line, "10.0%");
        if (heading && heading < end)
            share_column = width_of(line, (size_t)(heading - line));
        aligned += share && share < end && width_of(line, (size_t)(share - line)) == share_column;
    }
    is(unfit, 0, "every line is printable and fits 100 columns");
    is(aligned, COUNT, "and the figures line up");
}

static void deep_tree(void)
{
    tbk_reset();
    for (int depth = 0; depth < TBK_MAX_DEPTH; depth++)
        tbk_start();
    nanoseconds += 1000;
    for (int depth = 0; depth < TBK_MAX_DEPTH; depth++)
        tbk_stop(TBK_ASSEMBLE);
    ok(strstr(printed(tbk_print), "\n                    [300] ASSEMBLE  "),
       "deep paths give their depth as a number");
}

static void callers_state(void)
{
    fesetround(FE_UPWARD);
    feclearexcept(FE_ALL_EXCEPT);
    tbk_spread spread;
    printed(tbk_print);
    tbk_save(scratch_path("state.json"));
    tbk_collected(TBK_ASSEMBLE, TBK_SELF, &spread);
    tbk_read(TBK_ASSEMBLE, TBK_SELF);
    bool untouched = fetestexcept(FE_ALL_EXCEPT) == 0 && fegetround() == FE_UPWARD &&
                     uselocale((locale_t)0) == LC_GLOBAL_LOCALE;
    fesetround(FE_TONEAREST);
    ok(untouched, "the program's flags, rounding and locale are as they were");
}

int main(void)
{
    setlocale(LC_ALL, "");
    printf("# one half is %.1f\n", 0.5);
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW);
    tbk_set_clock(read_nanoseconds, 1e9);
    tbk_start_timing();
    empty_run();
    layout();
    hostile_names();
    deep_tree();
    callers_state();
    return tap_done();
}
