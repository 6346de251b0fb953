#include <string.h>

#include "books.h"

enum { SOLVER = TBK_FIRST_USER, LAST_DECLARABLE = 16383 };

static void built_in(void)
{
    const char *names[] = {"WHOLE",
                           "MISC",
                           "INITIALIZATION",
                           "INTEGRATION",
                           "ASSEMBLE",
                           "OUTPUT",
                           "EXAMINE1",
                           "EXAMINE2",
                           "EXAMINE3",
                           "EXAMINE4",
                           "ELC_SNDBND_RCVPRS",
                           "CPL_SEND_OVERHEAD",
                           "CPL_RECEIVE_OVERHEAD"};
    int count = 0;
    for (tbk_account account = tbk_account_after(TBK_NONE); account != TBK_NONE;
         account = tbk_account_after(account))
        count += account == count && account < 13 &&
                         strcmp(tbk_account_name(account), names[account]) == 0 &&
                         tbk_account_named(names[account]) == account
                     ? 1
                     : 100;
    is(count, 13, "the 13 built-in accounts are listed, and found by name");
}

static void declaring(void)
{
    is(tbk_declare(SOLVER, "solver"), 0, "a number is declared before timing");
    is(tbk_declare(SOLVER, "solver"), 0, "repeating a declaration succeeds");
    is(tbk_declare(SOLVER, "other"), TBK_ERR_CLASH, "a number has one name");
    is(tbk_declare(SOLVER + 1, "solver"), TBK_ERR_CLASH, "a name has one number");
    is(tbk_declare(SOLVER + 1, "OUTPUT"), TBK_ERR_CLASH, "a built-in name is taken");
    is(tbk_declare(TBK_OUTPUT, "mine"), TBK_ERR_ACCOUNT, "a built-in number is refused");
    is(tbk_declare(LAST_DECLARABLE + 1, "mine"), TBK_ERR_ACCOUNT, "so is 16,384");
    is(tbk_declare(SOLVER + 1, NULL), TBK_ERR_ARGUMENT, "and a NULL name");
    is(tbk_declare(LAST_DECLARABLE, "last"), 0, "16,383 is declared");
    is(tbk_account_named("solver"), SOLVER, "a declared account is found by name");
    is(tbk_account_after(SOLVER), LAST_DECLARABLE, "the list skips undeclared numbers");
    ok(!tbk_account_name(SOLVER + 1) && !tbk_account_name(TBK_NONE) && !tbk_account_name(1 << 30),
       "other numbers have no name");
}

static void naming(void)
{
    char name[TBK_MAX_NAME + 2] = "halo";
    is(tbk_account_named(name), 16384, "named accounts start at 16,384");
    memset(name, 'x', TBK_MAX_NAME + 1);
    ok(strcmp(tbk_account_name(16384), "halo") == 0, "the name was copied");
    is(tbk_declare(SOLVER + 1, "halo"), TBK_ERR_CLASH, "a named account cannot be declared");
    is(tbk_account_named(name), TBK_NONE, "1,025 bytes are refused");
    is(tbk_declare(SOLVER + 1, name), TBK_ERR_LIMIT, "in a declaration too");
    name[TBK_MAX_NAME] = '\0';
    is(tbk_account_named(name), 16385, "1,024 bytes are taken");
    ok(tbk_account_named("") == TBK_NONE && tbk_account_named(NULL) == TBK_NONE,
       "no name gives no account");
}

static void filling_up(void)
{
    use_test_clock();
    tbk_start_timing();
    int created = 2;
    for (;; created++) {
        char name[32];
        snprintf(name, sizeof name, "filler %d", created);
        tbk_account account = tbk_account_named(name);
        if (account == TBK_NONE)
            break;
        spend(account, 1);
    }
    is(created, 32768, "there is room for 32,768 named accounts");
    is(tbk_account_named("halo"), 16384, "a full table still finds names");
    tbk_start();
    pass_time(5);
    load_books();
    is(figure(row_named("accounts", "(open)"), "self", "sum"), 5,
       "and has room for the library's own");
    is(misuse("too many accounts", NULL), 1, "the refusal is reported");
    is(misuse(NULL, NULL), 1, "mistakes before timing are not");
    ok(books_balance(), "the books balance");
}

static void error_texts(void)
{
    int distinct = 0;
    for (int code = 0; code >= TBK_ERR_NOT_ROOT; code--)
        distinct += strcmp(tbk_strerror(code), tbk_strerror(1)) != 0;
    is(distinct, 1 - TBK_ERR_NOT_ROOT, "every code has a text");
    ok(tbk_strerror(INT32_MIN) != NULL, "and so has any other number");
}

int main(void)
{
    built_in();
    declaring();
    naming();
    filling_up();
    error_texts();
    return tap_done();
}
