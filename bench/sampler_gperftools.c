#include <fcntl.h>
#include <gperftools/profiler.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "sampler.h"

#define PROFILE "bench-gperftools.prof"

const bool sampler_has_targets = false;

/* It reads its rate as it is loaded, so the program runs again with that set. */
void sampler_start(int per_second, bool leaves_only)
{
    (void)leaves_only;
    char rate[16];
    snprintf(rate, sizeof rate, "%d", per_second);
    if (!getenv("CPUPROFILE_FREQUENCY")) {
        setenv("CPUPROFILE_FREQUENCY", rate, 1);
        dup2(open("/dev/null", O_WRONLY), STDERR_FILENO); /* it reports at each stop */
        execl("/proc/self/exe", "gperftools.bench", rate, (char *)NULL);
    }
    ProfilerStart(PROFILE);
}

void sampler_stop(void)
{
    ProfilerStop();
}

/* After a header, each record is a count, a depth and so many addresses. A count of 0 ends them. */
double sampler_count(struct part parts[PARTS])
{
    enum { HEADER_WORDS = 5, MOST_DEPTH = 256, PART_BYTES = 256 };
    FILE *file = fopen(PROFILE, "rb");
    uintptr_t words[MOST_DEPTH], head[2];
    double probes = 0;
    bool is_read = file && fread(words, sizeof *words, HEADER_WORDS, file) == HEADER_WORDS;
    while (is_read && fread(head, sizeof head, 1, file) == 1 && head[0] > 0 &&
           head[1] <= MOST_DEPTH && fread(words, sizeof *words, head[1], file) == head[1]) {
        probes += (double)head[0];
        for (struct part *part = parts; part < parts + PARTS; part++)
            part->probes += words[0] - (uintptr_t)part->function < PART_BYTES ? (double)head[0] : 0;
    }
    if (file)
        fclose(file);
    remove(PROFILE);
    return probes;
}
