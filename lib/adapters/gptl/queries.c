/* Reading timers back. */
#include <limits.h>
#include <string.h>

#include "adapters/gptl/failures.h"
#include "adapters/gptl/gptl.h"
#include "adapters/gptl/run.h"
#include "adapters/gptl/tables.h"

enum need { NEED_COUNT, NEED_SECONDS, NEED_LATEST };

static int null_argument(void)
{
    return tbk_gptl_error(NULL, "an argument of a query is NULL");
}

static int not_known(const char *name)
{
    return tbk_gptl_warning(name, "this time is not known until the timer's next call");
}

/* Under the lock. NULL if the thread has used no timer. */
static const struct timer_table *table_of(int thread)
{
    if (thread < 0)
        return tbk_gptl_table;
    const struct timer_table *table = tbk_gptl_table_after(NULL);
    while (table && table->thread != thread)
        table = tbk_gptl_table_after(table);
    return table;
}

/* Copies a timer in which the figure that is needed is up to date, or fails. */
static int read_timer(const char *name, int thread, enum need need, struct timer *copy)
{
    if (!name)
        return null_argument();
    const struct timer_table *own = tbk_gptl_own_table();
    if (!own)
        return -1;
    tbk_gptl_lock_tables();
    const struct timer_table *table = table_of(thread);
    struct timer *timer = table ? tbk_gptl_find_timer(table, name, strlen(name)) : NULL;
    if (timer) {
        *copy = *timer;
        if (need == NEED_LATEST || (need == NEED_SECONDS && table != own))
            timer->stopwatch_until = STOPWATCH_ALWAYS;
    }
    tbk_gptl_unlock_tables();
    if (!timer)
        return tbk_gptl_error(name, "the thread has no such timer");
    if (need == NEED_LATEST && copy->latest_count != copy->count)
        return not_known(name);
    if (need == NEED_SECONDS && copy->seconds_count != copy->count) {
        if (table != own)
            return not_known(name);
        copy->seconds = tbk_read(copy->account, TBK_INCLUSIVE) + copy->added;
    }
    return 0;
}

static int count_of(const struct timer *timer)
{
    return timer->count < INT_MAX ? (int)timer->count : INT_MAX;
}

int GPTLget_count(const char *name, int thread, int *count)
{
    struct timer timer = {0};
    if (!count)
        return null_argument();
    if (read_timer(name, thread, NEED_COUNT, &timer) != 0)
        return -1;
    *count = count_of(&timer);
    return 0;
}

int GPTLget_wallclock(const char *name, int thread, double *seconds)
{
    struct timer timer = {0};
    if (!seconds)
        return null_argument();
    if (read_timer(name, thread, NEED_SECONDS, &timer) != 0)
        return -1;
    *seconds = timer.seconds;
    return 0;
}

int GPTLget_wallclock_latest(const char *name, int thread, double *seconds)
{
    struct timer timer = {0};
    if (!seconds)
        return null_argument();
    if (read_timer(name, thread, NEED_LATEST, &timer) != 0)
        return -1;
    *seconds = timer.latest;
    return 0;
}

int GPTLquery(const char *name, int thread, int *count, int *is_running, double *seconds,
              double *user, double *system, long long *counters, int max_counters)
{
    (void)counters, (void)max_counters;
    struct timer timer = {0};
    if (!count || !is_running || !seconds || !user || !system)
        return null_argument();
    if (read_timer(name, thread, NEED_SECONDS, &timer) != 0)
        return -1;
    *count = count_of(&timer);
    *is_running = timer.open > 0;
    *seconds = timer.seconds;
    *user = *system = tbk_gptl_wants_cpu() ? -1 : 0;
    return 0;
}

int GPTLget_threadwork(const char *name, double *most, double *imbalance)
{
    if (!name || !most || !imbalance)
        return null_argument();
    if (!tbk_gptl_own_table())
        return -1;
    int threads = 0;
    bool is_used = false, is_known = true;
    double longest = 0, sum = 0;
    tbk_gptl_lock_tables();
    for (const struct timer_table *table = NULL; (table = tbk_gptl_table_after(table)); threads++) {
        struct timer *timer = tbk_gptl_find_timer(table, name, strlen(name));
        if (!timer)
            continue;
        timer->stopwatch_until = STOPWATCH_ALWAYS;
        is_used = true;
        is_known &= timer->seconds_count == timer->count;
        longest = timer->seconds > longest ? timer->seconds : longest;
        sum += timer->seconds;
    }
    tbk_gptl_unlock_tables();
    if (!is_used)
        return tbk_gptl_error(name, "no thread has such a timer");
    if (!is_known)
        return not_known(name);
    double mean = sum / threads;
    *most = longest;
    *imbalance = longest > mean ? longest - mean : 0; /* rounding must not make it negative */
    return 0;
}

int GPTLget_nregions(int thread, int *count)
{
    if (!count)
        return null_argument();
    if (!tbk_gptl_own_table())
        return -1;
    tbk_gptl_lock_tables();
    const struct timer_table *table = table_of(thread);
    *count = table ? (int)table->count : 0;
    tbk_gptl_unlock_tables();
    return 0;
}

int GPTLget_regionname(int thread, int region, char *name, int size)
{
    if (!name)
        return null_argument();
    if (!tbk_gptl_own_table())
        return -1;
    tbk_gptl_lock_tables();
    const struct timer_table *table = table_of(thread);
    bool exists = table && (uint32_t)region < table->count;
    if (exists && size > 0) {
        const struct timer *timer = table->timers[region];
        memcpy(name, timer->name, timer->length < (size_t)size ? timer->length + 1 : (size_t)size);
    }
    tbk_gptl_unlock_tables();
    return exists ? 0 : tbk_gptl_error("GPTLget_regionname", "the thread has no such timer");
}
