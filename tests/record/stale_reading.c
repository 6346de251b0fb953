/* A thread stalls just after it reads the clock, while another resets or resumes the books. */
#include <pthread.h>

#include "books.h"

static _Atomic uint64_t ticks;
static _Thread_local bool stalls;
static pthread_barrier_t meeting;

static uint64_t stalling_clock(void)
{
    uint64_t reading = ticks;
    if (stalls) {
        stalls = false;
        pthread_barrier_wait(&meeting);
        pthread_barrier_wait(&meeting);
    }
    return reading;
}

static void *work(void *seconds)
{
    stalls = true;
    tbk_start();
    ticks += 5;
    tbk_stop(TBK_ASSEMBLE);
    *(double *)seconds = tbk_read(TBK_ASSEMBLE, TBK_SELF);
    return NULL;
}

static double frame_across(bool halt)
{
    pthread_t thread;
    double seconds;
    pthread_create(&thread, NULL, work, &seconds);
    pthread_barrier_wait(&meeting);
    if (halt)
        tbk_stop_timing();
    ticks += 1000;
    if (halt)
        tbk_start_timing();
    else
        tbk_reset();
    pthread_barrier_wait(&meeting);
    pthread_join(thread, NULL);
    return seconds;
}

static void *resume(void *unused)
{
    stalls = true;
    tbk_start_timing();
    return unused;
}

static double whole_after_late_resume(void)
{
    pthread_t thread;
    tbk_stop_timing();
    tbk_reset();
    pthread_create(&thread, NULL, resume, NULL);
    pthread_barrier_wait(&meeting);
    ticks += 1000;
    tbk_start_timing();
    ticks += 7;
    tbk_stop_timing();
    pthread_barrier_wait(&meeting);
    pthread_join(thread, NULL);
    return tbk_read(TBK_WHOLE, TBK_SELF);
}

int main(void)
{
    pthread_barrier_init(&meeting, NULL, 2);
    tbk_set_clock(stalling_clock, 1);
    tbk_start_timing();
    is(frame_across(true), 5, "a thread's first frame holds none of the gap");
    is(frame_across(false), 5, "nor time from before a reset");
    is(whole_after_late_resume(), 7, "a resume does not reach back past a halt that overtook it");
    return tap_done();
}
