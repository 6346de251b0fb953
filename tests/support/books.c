#include "books.h"

#include <ftw.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static _Atomic uint64_t test_ticks = 1000000;
static json_t *books;
static char folder[] = "scratch-XXXXXX";
static pid_t folder_owner;

static uint64_t test_clock(void)
{
    return test_ticks;
}

void use_test_clock(void)
{
    if (tbk_set_clock(test_clock, 1) != 0)
        abort();
}

void pass_time(int64_t ticks)
{
    test_ticks += (uint64_t)ticks;
}

void spend(tbk_account account, int64_t ticks)
{
    tbk_start();
    pass_time(ticks);
    tbk_stop(account);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_folder(void)
{
    if (getpid() == folder_owner)
        nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name)
{
    static char path[4096];
    if (!folder_owner) {
        folder_owner = getpid();
        if (!mkdtemp(folder) || atexit(remove_folder) != 0)
            abort();
    }
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

json_t *load_books(void)
{
    const char *path = scratch_path("books.json");
    remove(path);
    json_decref(books);
    books = tbk_save(path) == 0 ? json_load_file(path, JSON_REJECT_DUPLICATES, NULL) : NULL;
    return books;
}

json_t *sheet(const char *name)
{
    return json_object_get(books, name);
}

static bool has_text(json_t *row, const char *key, const char *text, size_t length)
{
    json_t *value = json_object_get(row, key);
    return json_string_length(value) == length &&
           memcmp(json_string_value(value), text, length) == 0;
}

json_t *row_named(const char *sheet_name, const char *name)
{
    size_t index;
    json_t *row;
    json_array_foreach (sheet(sheet_name), index, row)
        if (has_text(row, "name", name, strlen(name)))
            return row;
    return NULL;
}

json_t *keyed_row(const char *sheet_name, const char *account, const char *key, const char *value)
{
    size_t index;
    json_t *row;
    json_array_foreach (sheet(sheet_name), index, row)
        if (has_text(row, "account", account, strlen(account)) &&
            (!value || has_text(row, key, value, strlen(value))))
            return row;
    return NULL;
}

json_t *step_row(const char *sheet_name, const char *account, double first)
{
    size_t index;
    json_t *row;
    json_array_foreach (sheet(sheet_name), index, row)
        if (field(row, "first") == first &&
            (!account || has_text(row, "account", account, strlen(account))))
            return row;
    return NULL;
}

json_t *mpi_row(const char *account, const char *function)
{
    return keyed_row(function ? "mpi" : "work", account, "function", function);
}

static json_int_t parent_of(json_t *row)
{
    json_t *parent = json_object_get(row, "parent");
    return json_is_null(parent) ? -1 : json_integer_value(parent);
}

json_t *path_row(const char *path)
{
    json_int_t parent = -1;
    size_t index;
    json_t *row;
    json_array_foreach (sheet("paths"), index, row) {
        size_t length = strcspn(path, "/");
        if (parent_of(row) != parent || !has_text(row, "name", path, length))
            continue;
        if (path[length] == '\0')
            return row;
        path += length + 1;
        parent = (json_int_t)index;
    }
    return NULL;
}

double field(json_t *row, const char *name)
{
    json_t *value = json_object_get(row, name);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

double figure(json_t *row, const char *column, const char *statistic)
{
    return field(json_object_get(row, column), statistic);
}

double misuse(const char *kind, const char *account)
{
    double count = json_is_array(sheet("misuse")) ? 0 : NAN;
    size_t index;
    json_t *row;
    json_array_foreach (sheet("misuse"), index, row)
        if ((!kind || has_text(row, "kind", kind, strlen(kind))) &&
            (!account || has_text(row, "account", account, strlen(account))))
            count += field(row, "count");
    return count;
}

bool books_balance(void)
{
    double whole = figure(row_named("accounts", "WHOLE"), "self", "sum");
    double accounts = -whole, paths = figure(row_named("accounts", "MISC"), "self", "sum");
    size_t index;
    json_t *row;
    json_array_foreach (sheet("accounts"), index, row)
        accounts += figure(row, "self", "sum");
    json_array_foreach (sheet("paths"), index, row)
        if (!has_text(row, "name", "MISC", 4))
            paths += figure(row, "self", "sum");
    return fabs(accounts - whole) <= 1e-11 * whole &&
           (json_is_true(sheet("cut")) ? paths <= whole : fabs(paths - whole) <= 1e-11 * whole);
}

const char *printed(int (*print)(FILE *))
{
    static char *text;
    size_t size;
    free(text);
    FILE *stream = open_memstream(&text, &size);
    int status = print(stream);
    fclose(stream);
    return status == 0 ? text : "(failed)";
}
