/* On the real clock: a thread records with phases and a meter, while another reports. */
#include <pthread.h>
#include <timebook/meters.h>
#include <timebook/phases.h>

#include "books.h"

enum { ROUNDS = 200, PAIRS = 6000 };

static _Atomic bool begun, finish;
static _Thread_local int locks;
static int locks_when_warm;

// NOLINTBEGIN(bugprone-reserved-identifier)
int __real_pthread_mutex_lock(pthread_mutex_t *mutex);
int __wrap_pthread_mutex_lock(pthread_mutex_t *mutex);
// NOLINTEND(bugprone-reserved-identifier)

int __wrap_pthread_mutex_lock(pthread_mutex_t *mutex)
{
    locks++;
    return __real_pthread_mutex_lock(mutex);
}

static int64_t count_readings(void *unused)
{
    (void)unused;
    static _Thread_local int64_t readings;
    return ++readings;
}

static void make_pairs(void)
{
    for (int i = 0; i < PAIRS / 2; i++) {
        tbk_start();
        tbk_start();
        tbk_stop(TBK_OUTPUT);
        tbk_stop(TBK_ASSEMBLE);
    }
}

static void *record(void *unused)
{
    tbk_start_timing();
    tbk_set_phase(TBK_PHASE_EVENT);
    is(tbk_add_meter(&(tbk_meter){sizeof(tbk_meter), .heading = "readings", .unit = "",
                                  .read = count_readings}),
       0, "a meter is added");
    make_pairs();
    locks = 0;
    make_pairs();
    locks_when_warm = locks;
    begun = true;
    while (!finish)
        make_pairs();
    return unused;
}

static bool calls_agree(const char *account)
{
    return field(keyed_row("phases", account, "phase", "event"), "calls") ==
           figure(row_named("accounts", account), "calls", "sum");
}

int main(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, record, NULL);
    while (!begun)
        sched_yield();
    ok(locks_when_warm < PAIRS / 100, "phases and meters take no lock for a frame");
    int whole = 0;
    for (int round = 0; round < ROUNDS; round++)
        whole +=
            load_books() && books_balance() && calls_agree("OUTPUT") && calls_agree("ASSEMBLE");
    is(whole, ROUNDS, "in every report, the phase has the accounts' calls");
    finish = true;
    pthread_join(thread, NULL);
    return tap_done();
}
