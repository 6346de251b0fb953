/* Prints the CPU seconds of naming 500 sampled functions among 20,000 symbols, or with TENFOLD
 * 5,000 among 200,000. */
#include <stdio.h>
#include <string.h>
#include <timebook/probe.h>

#include "measure.h"

/* clang-format off */
#define TEN(each, stem) \
    each(stem##0) each(stem##1) each(stem##2) each(stem##3) each(stem##4) \
    each(stem##5) each(stem##6) each(stem##7) each(stem##8) each(stem##9)
#define HUNDRED(each, stem) \
    TEN(each, stem##0) TEN(each, stem##1) TEN(each, stem##2) TEN(each, stem##3) TEN(each, stem##4) \
    TEN(each, stem##5) TEN(each, stem##6) TEN(each, stem##7) TEN(each, stem##8) TEN(each, stem##9)
#define FIVE_HUNDRED(each, stem) \
    HUNDRED(each, stem##0) HUNDRED(each, stem##1) HUNDRED(each, stem##2) HUNDRED(each, stem##3) \
    HUNDRED(each, stem##4)

#ifdef TENFOLD
#define IDLE_SYMBOLS "195000"
#define ALL_SAMPLED(each) \
    FIVE_HUNDRED(each, sampled_0) FIVE_HUNDRED(each, sampled_1) FIVE_HUNDRED(each, sampled_2) \
    FIVE_HUNDRED(each, sampled_3) FIVE_HUNDRED(each, sampled_4) FIVE_HUNDRED(each, sampled_5) \
    FIVE_HUNDRED(each, sampled_6) FIVE_HUNDRED(each, sampled_7) FIVE_HUNDRED(each, sampled_8) \
    FIVE_HUNDRED(each, sampled_9)
#else
#define IDLE_SYMBOLS "19500"
#define ALL_SAMPLED(each) FIVE_HUNDRED(each, sampled_)
#endif
/* clang-format on */

/* The assembler makes these in a moment, where a compiler would take minutes. */
__asm__(".pushsection .text\n"
        ".macro idle_function\n"
        ".type idle_\\@, %function\n"
        "idle_\\@: nop\n"
        ".size idle_\\@, . - idle_\\@\n"
        ".endm\n"
        ".rept " IDLE_SYMBOLS "\n"
        "idle_function\n"
        ".endr\n"
        ".popsection\n");

/* Each gives its own name, so that the compiler neither folds them nor makes a tail call. */
#define DEFINITION(name)                            \
    static const char *name(void)                   \
    {                                               \
        return tbk_probe_now() == 0 ? #name : NULL; \
    }
ALL_SAMPLED(DEFINITION)

#define ELEMENT(name) name,
static const char *(*const volatile functions[])(void) = {ALL_SAMPLED(ELEMENT)};

static void count_named(void *count, const tbk_probe_row *row)
{
    *(size_t *)count += strncmp(row->function, "sampled_", strlen("sampled_")) == 0;
}

int main(void)
{
    size_t count = sizeof functions / sizeof *functions, named = 0;
    tbk_probe_options only_when_asked = {sizeof only_when_asked, .interval = 1e6};
    bench_require(tbk_start_timing() == 0 && tbk_probe_start(&only_when_asked) == 0,
                  "start sampling");
    double start = bench_cpu_seconds();
    for (size_t i = 0; i < count; i++)
        bench_require(functions[i]() != NULL, "take a probe");
    tbk_probe_stop();
    tbk_probe_visit(TBK_PROBE_FLAT, count_named, &named);
    double seconds = bench_cpu_seconds() - start;
    bench_require(named == count, "name every function");
    printf("%.6f\n", seconds);
    return 0;
}
