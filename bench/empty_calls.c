/* Calls of an empty function, for a tracer of -pg programs. Prints the nanoseconds of one. */
#include "measure.h"

__attribute__((noinline)) static void empty(void)
{
    __asm__ volatile("");
}

int main(void)
{
    double fastest = 1;
    for (int batch = 0; batch < 50; batch++) {
        double start = bench_seconds();
        for (int i = 0; i < PAIRS_PER_BATCH; i++)
            empty();
        double each = (bench_seconds() - start) / PAIRS_PER_BATCH;
        fastest = each < fastest ? each : fastest;
    }
    printf("%.1f\n", 1e9 * fastest);
    return 0;
}
