/* The CUDA back end, against the stand-in for its driver. The exit status tells. */
#include <timebook/device.h>

#include "driver.h"
#include "tap.h"

static int launch(CUstream handle, CUstream stream, float milliseconds)
{
    int status = tbk_device_start(handle);
    stream->milliseconds += milliseconds;
    int stopped = tbk_device_stop(TBK_INTEGRATION, 1);
    return status != 0 ? status : stopped;
}

static double booked(void)
{
    double seconds;
    tbk_series_statistic(TBK_INTEGRATION, TBK_ALL_BINS, TBK_SERIES_DEVICE_SECONDS, &seconds);
    tbk_reset();
    return 1e3 * seconds;
}

static CUcontext create_context(int device, unsigned long long id)
{
    CUcontext context = &machine.contexts[device];
    *context = (struct CUctx_st){true, id, {.context = context}};
    return context;
}

int main(void)
{
    tbk_start_timing();
    CUstream legacy = &machine.contexts[0].default_stream;
    is(launch(NULL, legacy, 1), TBK_ERR_NO_DEVICE, "no context is made for the program");
    CUcontext first = create_context(0, 1), second = create_context(1, 2);
    machine.busy_answers = 3;
    launch(NULL, legacy, 2);
    launch(CU_STREAM_PER_THREAD, legacy, 1);
    is(booked(), 3, "a thread without a current context uses the first device's");
    ok(!machine.current && machine.retains == 0, "and is left without");

    machine.current = first;
    struct CUstream_st own = {.context = first}, other = {.context = second};
    for (int i = 0; i < 100; i++)
        launch(i % 2 ? &own : &other, i % 2 ? &own : &other, 0.5F);
    is(booked(), 50, "streams of several devices");
    ok(machine.current == first && machine.mode == CU_STREAM_CAPTURE_MODE_GLOBAL,
       "leave the thread's context and mode of capture");

    own.is_capturing = true;
    is(launch(&own, &own, 1), TBK_ERR_STATE, "a capture gets no event");
    own.is_capturing = false;
    tbk_device_start(&own);
    own.is_capturing = true;
    is(tbk_device_stop(TBK_INTEGRATION, 1), TBK_ERR_NO_DEVICE, "nor one that begins in the frame");
    tbk_device_start(NULL);
    machine.current = second;
    tbk_device_stop(TBK_INTEGRATION, 1);
    is(booked(), 0, "a frame that changes the device has no time");

    machine.current = first;
    launch(NULL, legacy, 8);
    create_context(0, 3);
    launch(NULL, legacy, 4);
    is(booked(), 4, "events that a reset of the device destroyed are not touched");
    launch(&other, &other, 8);
    second->is_active = false;
    launch(NULL, legacy, 2);
    is(booked(), 2, "nor is a context that the program destroyed");
    return tap_done();
}
