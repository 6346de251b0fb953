#include "tap.h"

#include <math.h>
#include <stdio.h>

bool (*tap_on_all_ranks)(bool passed);
int tap_rank;

static int checks, failures;

bool tap_check(bool passed, const char *what, const char *file, int line)
{
    if (!passed)
        printf("# failed at %s:%d on rank %d\n", file, line, tap_rank);
    if (tap_on_all_ranks)
        passed = tap_on_all_ranks(passed);
    checks++;
    failures += !passed;
    if (tap_rank == 0)
        printf("%sok %d - %s\n", passed ? "" : "not ", checks, what);
    fflush(stdout);
    return passed;
}

bool tap_near(double got, double expected, double tolerance, const char *what, const char *file,
              int line)
{
    bool passed = fabs(got - expected) <= tolerance * fabs(expected);
    if (!passed)
        printf("# got %.17g, expected %.17g\n", got, expected);
    return tap_check(passed, what, file, line);
}

void tap_skip(const char *what, const char *why)
{
    checks++;
    if (tap_rank == 0)
        printf("ok %d - %s # SKIP %s\n", checks, what, why);
}

int tap_done(void)
{
    if (tap_rank == 0)
        printf("1..%d\n", checks);
    fflush(stdout);
    return failures > 0;
}
