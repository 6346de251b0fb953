#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <timebook/books.h>
#include <timebook/meters.h>
#include <unistd.h>

#include "books.h"

enum {
    A = TBK_ASSEMBLE,
    B = TBK_OUTPUT,
    C = TBK_EXAMINE1,
    MEMORY = 0,
    UTIME = 1,
    OWN = 9,
    BYTES = 32 << 20
};

static int64_t level = 5000;
static uint64_t calls;
static double self[TBK_MAX_METERS], inclusive[TBK_MAX_METERS];

static int64_t read_level(void *context)
{
    return *(int64_t *)context;
}

static void built_in(void)
{
    ok(strcmp(tbk_meter_heading(MEMORY), "memory") == 0 &&
           strcmp(tbk_meter_heading(8), "nivcsw") == 0 && !tbk_meter_heading(9),
       "the environment switches meters on");
    ok(strstr(printed(tbk_print), "no meter 'cache': the built-in ones are memory and rusage"),
       "an unknown name is reported, with the valid ones");
    is(tbk_enable_meters("rusage, cycles"), TBK_ERR_ARGUMENT, "and is an error in a call");

    tbk_start();
    char *block = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memset(block, 1, BYTES);
    tbk_lap(A);
    munmap(block, BYTES);
    tbk_lap(B);
    usleep(1000);
    tbk_stop(C);
    load_books();
    ok(figure(keyed_row("meters", "ASSEMBLE", "meter", "memory"), "self", "sum") > 0.9 * BYTES &&
           figure(keyed_row("meters", "OUTPUT", "meter", "memory"), "self", "sum") < -0.9 * BYTES,
       "memory rises and falls");
    ok(figure(keyed_row("meters", "ASSEMBLE", "meter", "minflt"), "self", "sum") > 0 &&
           figure(keyed_row("meters", "EXAMINE1", "meter", "nvcsw"), "self", "sum") > 0,
       "faults and waits are counted");
    ok(figure(json_array_get(sheet("peak_memory"), 0), "resident", "max") > BYTES &&
           strstr(printed(tbk_print), "Peak resident memory"),
       "the peak is given");
    ok(tbk_meter_values(self) == 0 && self[MEMORY] > 1e5 && self[OWN] == 0,
       "absolute values can be read");
}

static void *burn(void *unused)
{
    TBK_SCOPE("burn");
    double now[TBK_MAX_METERS];
    do
        tbk_meter_values(now);
    while (now[UTIME] < 0.1);
    return unused;
}

static void per_thread(void)
{
    tbk_reset();
    pthread_t thread;
    tbk_start();
    pthread_create(&thread, NULL, burn, NULL);
    pthread_join(thread, NULL);
    tbk_stop(A);
    load_books();
    ok(figure(keyed_row("meters", "burn", "meter", "utime"), "self", "sum") > 0.09 &&
           figure(keyed_row("meters", "ASSEMBLE", "meter", "utime"), "self", "sum") < 0.05,
       "CPU time is each thread's own, in seconds");
}

static void forked_child(void)
{
    tbk_start();
    burn(NULL);
    pid_t child = fork();
    if (child == 0)
        _exit(tbk_stop(B) != 0 || tbk_read_meters(B, &calls, self, inclusive) != 0 ||
              self[UTIME] < 0);
    int status;
    ok(waitpid(child, &status, 0) == child && status == 0,
       "a child's counters, which start again, do not fall");
    tbk_stop(B);
}

static void own_meter(void)
{
    tbk_reset();
    tbk_meter meter = {sizeof meter, "level", "m", read_level, &level, 0.5};
    tbk_start_as(A);
    level += 1000;
    tbk_book *library = tbk_book_create("library");
    tbk_use_book(library, NULL);
    is(tbk_add_meter(&meter), 0,
       "a meter is added while a frame is open, with another book current");
    level += 2;
    tbk_book_destroy(library);
    tbk_start();
    level += 4;
    tbk_start();
    level -= 16;
    tbk_stop(A);
    tbk_stop(B);
    ok(tbk_read_meters(A, &calls, self, inclusive) == 0 && calls == 1 && self[OWN] == -7 &&
           inclusive[OWN] == -5,
       "it is booked like time, from then on and in its unit");
    tbk_stop_timing();
    level += 1000;
    tbk_start_timing();
    tbk_stop(A);
    level += 32;
    ok(tbk_read_meters(TBK_MISC, &calls, self, inclusive) == 0 && self[OWN] == 16,
       "MISC has what lies outside frames");
    ok(tbk_read_meters(TBK_WHOLE, &calls, self, inclusive) == 0 && self[OWN] == 11,
       "WHOLE has all but the halt");
    ok(strstr(printed(tbk_print), "Meter level in m"), "the report shows it");
    tbk_reset();
    ok(!strstr(printed(tbk_print), "Meter level"), "unless it stayed zero");

    is(tbk_add_meter(&meter), TBK_ERR_CLASH, "a heading is taken once");
    ok(tbk_add_meter(NULL) == TBK_ERR_ARGUMENT &&
           tbk_add_meter(&(tbk_meter){sizeof meter, "x", .read = NULL}) == TBK_ERR_ARGUMENT &&
           tbk_read_meters(A, NULL, self, inclusive) == TBK_ERR_ARGUMENT &&
           tbk_meter_values(NULL) == TBK_ERR_ARGUMENT,
       "bad arguments are refused");
    char heading[16];
    int added = 1;
    for (meter.heading = heading;
         snprintf(heading, sizeof heading, "%d", added) > 0 && tbk_add_meter(&meter) == 0;)
        added++;
    is(added, 23, "there is room for 23");
}

int main(void)
{
    setenv("TIMEBOOK_METERS", "memory,cache,rusage", 1);
    tbk_start_timing();
    built_in();
    per_thread();
    forked_child();
    own_meter();
    return tap_done();
}
