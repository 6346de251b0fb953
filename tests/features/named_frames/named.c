#include <pthread.h>
#include <string.h>

#include "books.h"

static _Thread_local int locks;

// NOLINTBEGIN(bugprone-reserved-identifier)
int __real_pthread_mutex_lock(pthread_mutex_t *mutex);
int __wrap_pthread_mutex_lock(pthread_mutex_t *mutex);
// NOLINTEND(bugprone-reserved-identifier)

int __wrap_pthread_mutex_lock(pthread_mutex_t *mutex)
{
    locks++;
    return __real_pthread_mutex_lock(mutex);
}

static int spend_named(const char *name, int64_t ticks)
{
    int status = tbk_start_named(name);
    pass_time(ticks);
    return status | tbk_stop_named(name);
}

static double seconds_of(const char *name)
{
    return tbk_read(tbk_account_named(name), TBK_SELF);
}

static void one_buffer(void)
{
    char buffer[16] = "flux";
    spend_named(buffer, 1);
    spend_named(buffer, 1);
    strcpy(buffer, "flux2");
    spend_named(buffer, 4);
    strcpy(buffer, "flu");
    spend_named(buffer, 8);
    spend_named("flux", 16);
    ok(seconds_of("flux") == 18 && seconds_of("flux2") == 4 && seconds_of("flu") == 8,
       "a buffer that is reused stands for the name that it holds");
    tbk_start_named(buffer);
    strcpy(buffer, "flux");
    is(tbk_stop_named(buffer), TBK_ERR_WRONG_NAME, "also between a start and its stop");
}

static void mixed_with_numbers(void)
{
    tbk_reset();
    tbk_start();
    tbk_start_named("OUTPUT");
    pass_time(2);
    int status = tbk_stop(TBK_OUTPUT);
    ok((status | tbk_stop_named("outer")) == 0 && load_books() && path_row("outer/OUTPUT"),
       "names and numbers stand for the same accounts");
}

static void bad_names(void)
{
    char too_long[TBK_MAX_NAME + 2] = "";
    memset(too_long, 'x', TBK_MAX_NAME + 1);
    tbk_reset();
    tbk_start_named("outer");
    ok(tbk_start_named(NULL) == TBK_ERR_ARGUMENT && tbk_stop_named("") == TBK_ERR_ARGUMENT &&
           tbk_start_named(too_long) == TBK_ERR_LIMIT && tbk_stop_named(too_long) == TBK_ERR_LIMIT,
       "a bad name gives its error");
    ok(tbk_stop_named("outer") == 0 && load_books() && misuse(NULL, NULL) == 4 && books_balance(),
       "and leaves the frames around it whole");
    too_long[TBK_MAX_NAME] = '\0';
    ok(spend_named(too_long, 1) == 0 && seconds_of(too_long) == 1, "the longest name works");
}

enum { NAMES = 2000 };

static void *use_many_names(void *locks_when_known)
{
    char name[32];
    for (int round = 0; round < 3; round++) {
        locks = 0;
        for (int i = 0; i < NAMES; i++) {
            snprintf(name, sizeof name, "name %d", i);
            spend_named(name, 0);
        }
    }
    *(int *)locks_when_known = locks;
    return NULL;
}

static void without_locks(void)
{
    pthread_t threads[2];
    int counts[2];
    tbk_reset();
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, use_many_names, &counts[i]);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    /* The journal takes its own once in a turn of 512 frames. */
    ok(counts[0] < NAMES / 100 && counts[1] < NAMES / 100, "known names take no lock");
    ok(load_books() && json_array_size(sheet("threads")) == NAMES &&
           figure(row_named("threads", "name 1999"), "calls", "sum") == 6,
       "threads that learn the same names share their accounts");
}

int main(void)
{
    is(spend_named("early", 0), 0, "before timing, nothing happens");
    use_test_clock();
    tbk_start_timing();
    one_buffer();
    mixed_with_numbers();
    bad_names();
    without_locks();
    return tap_done();
}
