/* Fails each allocation in turn, in a fresh process each time. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <timebook/coroutines.h>
#include <timebook/device.h>
#include <timebook/meters.h>
#include <timebook/phases.h>
#include <unistd.h>

#include "books.h"
#include "failing_memory.h"

enum outcome { EXACT = 10, ERROR, MARKED_GAP, NOT_REACHED, WRONG };

static int errors;

static void note(int status)
{
    errors += status != 0;
}

static void *record(void *unused)
{
    note(tbk_start());
    for (int i = 0; i < 1200; i++) {
        char name[16];
        snprintf(name, sizeof name, "%d", i % 40);
        tbk_account account = tbk_account_named(name);
        errors += account == TBK_NONE;
        note(tbk_start());
        pass_time(1);
        note(i % 4 ? tbk_stop(account) : tbk_stop_items(TBK_CPL_SEND_OVERHEAD, 1));
    }
    note(tbk_stop(TBK_INTEGRATION));
    return unused;
}

/* A device on which everything takes 2 s, and has finished. */
static int locate(void *context, void *stream, uint64_t *domain)
{
    (void)context, (void)stream;
    *domain = 1;
    return 0;
}

static int mark(void *context, void *stream, void **event)
{
    (void)context, (void)stream, (void)event;
    return 0;
}

static int elapsed(void *context, void *start, void *stop, double *seconds)
{
    (void)context, (void)start, (void)stop;
    *seconds = 2;
    return 0;
}

static void destroy(void *context, void *event)
{
    (void)context, (void)event;
}

static enum outcome run(long which)
{
    fail_allocation(which);
    note(tbk_start_timing());
    record(NULL);
    pthread_t thread;
    pthread_create(&thread, NULL, record, NULL);
    pthread_join(thread, NULL);
    note(tbk_set_phase(TBK_PHASE_INIT) | tbk_enable_meters("rusage"));
    tbk_coroutine *task = tbk_coroutine_create();
    errors += !task;
    note(tbk_switch_to(task));
    note(tbk_start_as(TBK_EXAMINE1));
    note(tbk_start_as(TBK_EXAMINE2));
    note(tbk_stop(TBK_EXAMINE2));
    note(tbk_stop(TBK_EXAMINE1));
    note(tbk_switch_to_scheduler());
    note(tbk_coroutine_destroy(task));
    note(tbk_switch_to(NULL));
    note(tbk_declare_value(TBK_EXAMINE3, "flops", NULL, TBK_SUMMED));
    note(tbk_add_sample(TBK_EXAMINE3, 5, 1, 1));
    note(tbk_set_history(TBK_CPL_SEND_OVERHEAD, 10));
    note(tbk_set_device_backend(
        &(tbk_device_backend){sizeof(tbk_device_backend), NULL, locate, mark, elapsed, destroy}));
    note(tbk_device_start(NULL));
    note(tbk_device_stop(TBK_EXAMINE3, 5));
    tbk_stop(TBK_OUTPUT);
    tbk_start();
    errors += printed(tbk_print)[0] != 't';
    errors += !load_books();
    if (!allocation_failed())
        return NOT_REACHED;
    if (errors > 0)
        return load_books() ? ERROR : WRONG;
    if (!books_balance())
        return WRONG;
    if (json_is_true(sheet("cut")) || json_is_true(sheet("incomplete")))
        return MARKED_GAP;
    bool exact = figure(path_row("INTEGRATION/39"), "self", "sum") == 30 &&
                 figure(row_named("threads", "39"), "calls", "sum") == 60 &&
                 misuse(NULL, NULL) == 1 &&
                 field(keyed_row("series", "CPL_SEND_OVERHEAD", "unit", "items"), "items") == 600 &&
                 field(keyed_row("series", "EXAMINE3", "unit", "items"), "device_seconds") == 3 &&

                 field(keyed_row("phases", "EXAMINE2", "phase", "init"), "calls") == 1;
    return exact ? EXACT : WRONG;
}

int main(void)
{
    use_test_clock();
    scratch_path("");
    int wrong = 0, which = 1;
    for (;; which++) {
        fflush(stdout);
        if (fork() == 0)
            _exit(run(which));
        int status;
        wait(&status);
        int outcome = WIFEXITED(status) ? WEXITSTATUS(status) : WRONG;
        if (outcome == NOT_REACHED || which > 2000)
            break;
        if (outcome != EXACT && outcome != ERROR && outcome != MARKED_GAP) {
            printf("# allocation %d: status %d\n", which, status);
            wrong++;
        }
    }
    printf("# %d allocations\n", which - 1);
    ok(which > 50 && which <= 2000, "each allocation was failed in turn");
    is(wrong, 0, "each gives an error or a marked gap, never a crash or a wrong figure");
    return tap_done();
}
