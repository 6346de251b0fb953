/* The pool of events, with a worker thread as the device. Its streams share one queue. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <timebook/books.h>
#include <timebook/device.h>
#include <unistd.h>

#include "books.h"

#define KERNEL TBK_INTEGRATION

struct stream {
    uint64_t device;
    _Atomic bool is_held;
    int error;
    double clock;
    struct task {
        struct event *event;
        double seconds;
    } tasks[1 << 16];
    _Atomic size_t queued, done;
};

struct event {
    uint64_t device;
    double time;
    _Atomic bool has_passed;
};

static struct stream streams[2] = {{.device = 5}, {.device = 6}};
static _Atomic bool is_over;
static _Atomic int events, strays;

static void *work(void *unused)
{
    while (!is_over) {
        for (struct stream *stream = streams; stream < streams + 2; stream++) {
            for (; !stream->is_held && stream->done < stream->queued; stream->done++) {
                struct task *task = &stream->tasks[stream->done];
                stream->clock += task->seconds;
                if (task->event) {
                    task->event->time = stream->clock;
                    task->event->has_passed = true;
                }
            }
        }
        usleep(100);
    }
    return unused;
}

static void queue(struct stream *stream, struct task task)
{
    stream->tasks[stream->queued] = task;
    stream->queued++;
}

static void drain(const struct stream *stream)
{
    while (stream->done < stream->queued)
        usleep(100);
}

static int locate(void *unused, void *stream, uint64_t *domain)
{
    (void)unused;
    *domain = ((struct stream *)stream)->device;
    return ((struct stream *)stream)->error;
}

static int record(void *unused, void *own_stream, void **own_event)
{
    (void)unused;
    struct stream *stream = own_stream;
    struct event *event = *own_event;
    if (!event) {
        *own_event = event = calloc(1, sizeof *event);
        event->device = stream->device;
        events++;
    }
    strays += event->device != stream->device;
    event->has_passed = false;
    queue(stream, (struct task){event, 0});
    return 0;
}

static int elapsed(void *unused, void *start, void *stop, double *seconds)
{
    (void)unused;
    if (!((struct event *)stop)->has_passed)
        return TBK_DEVICE_BUSY;
    *seconds = ((struct event *)stop)->time - ((struct event *)start)->time;
    return 0;
}

static void destroy(void *unused, void *event)
{
    (void)unused;
    events--;
    free(event);
}

/* The launch takes the host one second. */
static int launch(struct stream *stream, double seconds, uint64_t items)
{
    int status = tbk_device_start(stream);
    pass_time(1);
    queue(stream, (struct task){NULL, seconds});
    int stopped = tbk_device_stop(KERNEL, items);
    return status != 0 ? status : stopped;
}

static double total(const char *name)
{
    load_books();
    return field(keyed_row("series", "INTEGRATION", "unit", "items"), name);
}

static void test_booking(void)
{
    int errors = 0;
    for (int i = 0; i < 1000; i++) {
        errors += launch(&streams[i % 2], 1 + i % 2, i % 2 ? 1000 : 10) != 0;
        if (i % 10 == 0)
            drain(&streams[0]), drain(&streams[1]);
    }
    ok(errors == 0 && total("device_seconds") == 1500 && total("seconds") == 1000,
       "a report has the device's time beside the host's");
    ok(events < 2000 && strays == 0, "events are reused, each on its own device");
    double in_bin, device[2];
    tbk_series_statistic(KERNEL, 9, TBK_SERIES_DEVICE_SPEED, &in_bin);
    tbk_read_history(KERNEL, &(size_t){2}, NULL, NULL, device);
    ok(in_bin == 500 && device[0] == 1 && device[1] == 2,
       "it reaches the sample's bin and history");

    tbk_reset();
    tbk_device_start(&streams[0]);
    launch(&streams[0], 2, 1);
    launch(&streams[1], 7, 1);
    queue(&streams[0], (struct task){NULL, 3});
    tbk_device_stop(TBK_ASSEMBLE, 1);
    double outer;
    tbk_series_statistic(TBK_ASSEMBLE, TBK_ALL_BINS, TBK_SERIES_DEVICE_SECONDS, &outer);
    ok(outer == 5 && total("device_seconds") == 9, "frames nest");
}

static void test_gaps(void)
{
    tbk_reset();
    streams[0].error = TBK_ERR_NO_DEVICE;
    is(launch(&streams[0], 0, 1), TBK_ERR_NO_DEVICE, "a back end's error is passed on");
    streams[0].error = 0;
    ok(total("seconds") == 1 && total("device_missed") == 1 &&
           strstr(printed(tbk_print), "1 of the 1 samples of INTEGRATION lack their device time"),
       "the host's time goes on, and the report counts the gap");

    launch(&streams[0], 4, 1);
    double speed;
    tbk_series_statistic(KERNEL, TBK_ALL_BINS, TBK_SERIES_JOB_SPEED, &speed);
    ok(speed == 0.25 && total("job_items") == 2 && total("longest_seconds") == 8,
       "a gap takes the device's speed, not that of launching");

    tbk_reset();
    streams[0].is_held = true;
    int launched = 0;
    while (launch(&streams[0], 1, 1) == 0)
        launched++;
    is(launched, TBK_MAX_DEVICE_FRAMES, "nothing waits for a device that stands still");
    is(launch(&streams[1], 1, 1), TBK_ERR_LIMIT, "a full pool gives an error");
    streams[0].is_held = false;
    drain(&streams[0]);
    int refused = 1;
    for (; launch(&streams[1], 1, 1) == TBK_ERR_LIMIT; refused++)
        usleep(1000);
    ok(total("device_seconds") == launched + 1 && total("device_missed") == refused + 1 &&
           strays == 0,
       "until the device has caught up; only the frames in between lack their time");

    streams[0].is_held = true;
    launch(&streams[0], 100, 1);
    tbk_book *book = tbk_book_create("brief");
    tbk_use_book(book, NULL);
    tbk_start_timing();
    launch(&streams[0], 100, 1);
    tbk_book_destroy(book);
    tbk_reset();
    launch(&streams[0], 3, 1);
    launch(&streams[1], 4, 1);
    ok(total("device_seconds") == 4 && total("device_missed") == 1,
       "a report gives up on a stream that never finishes");
    streams[0].is_held = false;
    drain(&streams[0]);
    is(total("device_seconds"), 7, "late time is booked, but not that from before a reset");

    tbk_device_start(&streams[0]);
    tbk_reset();
    is(tbk_device_stop(KERNEL, 1), TBK_ERR_NO_DEVICE,
       "a frame that a reset cuts has no device time");
    tbk_device_start(&streams[0]);
    pass_time(1);
    tbk_lap(KERNEL);
    is(tbk_device_stop(KERNEL, 1), TBK_ERR_NO_DEVICE, "nor has one with another frame's event");

    int before = events;
    for (int i = 0; i < 5000; i++) {
        tbk_device_start(&streams[0]);
        tbk_stop(KERNEL);
    }
    drain(&streams[0]);
    ok(launch(&streams[0], 1, 1) == 0 && events <= before + 4, "a plain stop leaks no events");
}

int main(void)
{
    use_test_clock();
    tbk_device_backend backend = {sizeof backend, NULL, locate, record, elapsed, NULL};
    is(tbk_set_device_backend(&backend), TBK_ERR_ARGUMENT, "a back end needs all its functions");
    backend.destroy = destroy;
    is(tbk_set_device_backend(&backend), 0, "it can be set");
    is(tbk_set_device_backend(&backend), TBK_ERR_STATE, "once");
    ok(launch(&streams[0], 1, 1) == 0 && events == 0, "it is not called before timing starts");
    pthread_t device;
    pthread_create(&device, NULL, work, NULL);
    tbk_start_timing();
    test_booking();
    test_gaps();
    is_over = true;
    pthread_join(device, NULL);
    return tap_done();
}
