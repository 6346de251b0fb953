#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "books.h"

enum { A = TBK_ASSEMBLE, B = TBK_OUTPUT, C = TBK_EXAMINE1, UNDECLARED = 500 };

static void start_for(tbk_account account, int ticks)
{
    tbk_start_as(account);
    pass_time(ticks);
}

/* After any mistake: it is all that is reported, no frame is left open, and timing goes on. */
static void only(double count, const char *kind, const char *account, const char *what)
{
    spend(TBK_EXAMINE4, 64);
    load_books();
    ok(misuse(kind, account) == count && misuse(NULL, NULL) == count &&
           json_array_size(sheet("misuse")) == 1 &&
           figure(path_row("EXAMINE4"), "self", "sum") == 64 && books_balance(),
       what);
    tbk_reset();
}

static void strict(void)
{
    const char *log = scratch_path("strict.txt");
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setenv("TIMEBOOK_STRICT", "1", 1);
        if (freopen(log, "w", stderr))
            setvbuf(stderr, NULL, _IONBF, 0);
        tbk_start_timing();
        spend(A, 1);
        tbk_stop(B);
        _exit(0);
    }
    int status;
    waitpid(child, &status, 0);
    char message[200] = "";
    FILE *file = fopen(log, "r");
    ok(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT && fgets(message, sizeof message, file) &&
           strstr(message, "stop without start: account OUTPUT"),
       "TIMEBOOK_STRICT aborts with a message");
    fclose(file);
}

static void without_names(void)
{
    int status = 0;
    for (int i = 0; i < 100000; i++)
        status = tbk_stop(B);
    is(status, TBK_ERR_NO_START, "a stop without a start is an error");
    ok(strstr(printed(tbk_print), "OUTPUT   stop without start  100,000    rank 0\n"),
       "the report has its count, account and rank");
    only(100000, "stop without start", "OUTPUT", "and it is one row");

    for (int number = UNDECLARED; number < UNDECLARED + 50; number++) {
        tbk_start();
        status = tbk_stop(number);
    }
    is(status, TBK_ERR_ACCOUNT, "an undeclared account is an error");
    only(50, "invalid account", "(invalid)",
         "all such numbers are one row, and their frames close");

    start_for(A, 1);
    ok(tbk_stop(TBK_WHOLE) == TBK_ERR_ACCOUNT && tbk_read(A, TBK_CALLS) == 1,
       "WHOLE closes a named frame under its name");
    only(1, "invalid account", "WHOLE", "and is reported");

    ok(tbk_start_as(INT32_MIN) == TBK_ERR_ACCOUNT && tbk_stop(INT32_MIN) == TBK_ERR_ACCOUNT,
       "an invalid start and its stop fail");
    only(1, "invalid account", "(invalid)", "as one mistake");
}

static void bad_arguments(void)
{
    ok(tbk_print(NULL) == TBK_ERR_ARGUMENT && tbk_print_local(NULL) == TBK_ERR_ARGUMENT &&
           tbk_save(NULL) == TBK_ERR_ARGUMENT && tbk_save("") == TBK_ERR_ARGUMENT &&
           tbk_account_named(NULL) == TBK_NONE && tbk_set_clock(NULL, 1) == TBK_ERR_ARGUMENT,
       "NULL arguments are errors");
    only(6, "bad argument", "(none)", "and one row");
    tbk_spread spread;
    ok(tbk_collected(A, TBK_SELF, NULL) == TBK_ERR_ARGUMENT &&
           tbk_collected(A, (tbk_figure)9, &spread) == TBK_ERR_ARGUMENT &&
           tbk_read(A, (tbk_figure)-1) == 0 && tbk_read_sum(A, A - 1, TBK_SELF) == 0,
       "so are bad queries");
    only(4, "bad argument", "ASSEMBLE", "with their account");
    ok(tbk_read(UNDECLARED, TBK_SELF) == 0 &&
           tbk_collected(-7, TBK_SELF, &spread) == TBK_ERR_ACCOUNT,
       "and queries of no account");
    only(2, "invalid account", "(invalid)", "which are reported");
}

static void with_names(void)
{
    start_for(A, 1);
    start_for(B, 2);
    ok(tbk_stop(A) == TBK_ERR_MISSED_STOP && tbk_read(B, TBK_SELF) == 2 &&
           tbk_read(A, TBK_INCLUSIVE) == 3,
       "a missed stop closes both frames");
    spend(B, 1);
    only(1, "missed stop", "OUTPUT", "and names the frame that was missed");

    tbk_start();
    start_for(A, 1);
    start_for(B, 2);
    tbk_stop(A);
    pass_time(4);
    is(tbk_stop(B), TBK_ERR_OVERLAP, "the late stop of an overlap is an error");
    ok(tbk_stop(C) == 0 && tbk_read(C, TBK_SELF) == 4 && tbk_read(B, TBK_CALLS) == 1,
       "it leaves the outer frame alone");
    only(1, "overlap", "OUTPUT", "an overlap is one mistake");

    start_for(C, 1);
    start_for(A, 1);
    start_for(B, 1);
    tbk_stop(A);
    tbk_stop(C);
    tbk_start();
    is(tbk_stop(B), 0, "in another frame at that depth, the same stop is no overlap");
    only(1, "missed stop", "OUTPUT", "and the missed stop stands");

    start_for(A, 2);
    ok(tbk_stop(B) == TBK_ERR_WRONG_NAME && tbk_read(A, TBK_SELF) == 2 &&
           tbk_read(B, TBK_CALLS) == 0,
       "a wrong name closes the frame under its own");
    only(1, "wrong name", "ASSEMBLE", "and is reported");
}

static void too_deep(void)
{
    int refused = 0, status = 0;
    for (int depth = 1; depth <= 1000; depth++) {
        refused += tbk_start() == TBK_ERR_DEPTH;
        pass_time(1);
    }
    for (int depth = 1000; depth >= 1; depth--)
        status |= tbk_stop(depth == 300 ? B : A);
    ok(refused == 700 && status == 0, "starts past 300 are errors, and the stops pair up");
    is(tbk_read(B, TBK_SELF), 701, "the time stays with the deepest recorded frame");
    only(700, "too deep", "ASSEMBLE", "they are one row, named by their stops");

    for (int depth = 1; depth <= 301; depth++)
        tbk_start_as(depth == 301 ? B : depth == 300 ? A : C);
    ok(tbk_stop(A) == TBK_ERR_MISSED_STOP && tbk_stop(B) == TBK_ERR_OVERLAP,
       "an overlap across the limit is one");
    tbk_start();
    tbk_start();
    is(tbk_stop(UNDECLARED), TBK_ERR_ACCOUNT, "and an invalid account is invalid there");
    for (int depth = 300; depth >= 1; depth--)
        status |= tbk_stop(C);
    is(status, 0, "after which the stops still pair up");
    tbk_reset();

    tbk_start_as(A);
    for (int i = 0; i < 1000; i++)
        tbk_start_as(B);
    is(tbk_stop(A), TBK_ERR_MISSED_STOP, "a loop that leaks frames past the limit is unwound");
    spend(C, 1);
    load_books();
    is(figure(path_row("EXAMINE1"), "self", "sum"), 1, "so that later frames are recorded");
    tbk_reset();
}

static void many_kinds(void)
{
    for (int i = 0; i < 500; i++) {
        char name[32];
        snprintf(name, sizeof name, "never started %d", i);
        tbk_stop(tbk_account_named(name));
    }
    load_books();
    ok(json_array_size(sheet("misuse")) == 500 && strstr(printed(tbk_print), "(480 more rows)"),
       "the report lists 20 mistakes, the file all");
}

int main(void)
{
    use_test_clock();
    strict();
    tbk_start_timing();
    without_names();
    bad_arguments();
    with_names();
    too_deep();
    many_kinds();
    return tap_done();
}
