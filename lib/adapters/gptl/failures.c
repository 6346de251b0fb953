#include "adapters/gptl/failures.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "adapters/gptl/gptl.h"

enum { MOST_MESSAGES = 10 };

static atomic_llong errors, warnings;
static atomic_bool exits_on_error;

static void explain(const char *kind, const char *subject, const char *problem)
{
    fprintf(stderr, "timebook: GPTL %s: %.200s%s%s\n", kind, subject ? subject : "",
            subject ? ": " : "", problem);
}

int tbk_gptl_error(const char *subject, const char *problem)
{
    if (++errors + warnings <= MOST_MESSAGES || exits_on_error)
        explain("error", subject, problem);
    /* Once only: the program's exit handlers may fail again. */
    if (atomic_exchange(&exits_on_error, false))
        exit(1);
    return -1;
}

int tbk_gptl_warning(const char *subject, const char *problem)
{
    if (++warnings + errors <= MOST_MESSAGES)
        explain("warning", subject, problem);
    return -1;
}

void tbk_gptl_exit_on_error(bool exits)
{
    exits_on_error = exits;
}

void tbk_gptl_forget_failures(void)
{
    errors = 0;
    warnings = 0;
    exits_on_error = false;
}

int GPTLnum_errors(void)
{
    return errors < INT_MAX ? (int)errors : INT_MAX;
}

int GPTLnum_warn(void)
{
    return warnings < INT_MAX ? (int)warnings : INT_MAX;
}
