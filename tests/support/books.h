/* A clock that tests move by hand, and the books as a user sees them: the file and the report. */
#ifndef TESTS_BOOKS_H
#define TESTS_BOOKS_H

#include <jansson.h>
#include <timebook.h>

#include "tap.h"

/* One tick is a second. */
void use_test_clock(void);
void pass_time(int64_t ticks);

/* A frame of this length. */
void spend(tbk_account account, int64_t ticks);

/* Saves and loads the profile, for the look-ups below. NULL on ranks that write none. */
json_t *load_books(void);

json_t *sheet(const char *name);

/* NULL if there is no such row. A path's names are joined by "/". */
json_t *row_named(const char *sheet_name, const char *name);
json_t *keyed_row(const char *sheet_name, const char *account, const char *key, const char *value);
json_t *path_row(const char *path);

/* Of a sheet of steps, by "first". The account is NULL for the sheet "steps". */
json_t *step_row(const char *sheet_name, const char *account, double first);

/* Of the sheet "mpi", or without a function of "work". */
json_t *mpi_row(const char *account, const char *function);

/* These give NaN for what is missing. */
double field(json_t *row, const char *name);
double figure(json_t *row, const char *column, const char *statistic);

/* The count of one kind of misuse, or with NULL of all, and likewise for the account. */
double misuse(const char *kind, const char *account);

/* Whether the self times add up to WHOLE, in the accounts and in the tree unless it is cut. */
bool books_balance(void);

/* What the call prints; valid until the next. */
const char *printed(int (*print)(FILE *));

/* A path in a folder that is removed at exit; valid until the next. */
const char *scratch_path(const char *name);

#endif
