/* The CUDA back end on real hardware. Without a GPU it skips. */
#include <cuda.h>
#include <cuda_runtime.h>
#include <thread>
#include <timebook/device.h>

extern "C" {
#include "tap.h"
}

static __global__ void spin(unsigned long long nanoseconds)
{
    unsigned long long start, now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
    do
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    while (now - start < nanoseconds);
}

static void queue(cudaStream_t stream, unsigned milliseconds)
{
    spin<<<1, 1, 0, stream>>>(1000000ULL * milliseconds);
}

static int launch(cudaStream_t stream, unsigned milliseconds)
{
    int status = tbk_device_start(stream);
    queue(stream, milliseconds);
    int stopped = tbk_device_stop(TBK_INTEGRATION, 1);
    return status != 0 ? status : stopped;
}

static double booked_milliseconds()
{
    double seconds = 0;
    tbk_series_statistic(TBK_INTEGRATION, TBK_ALL_BINS, TBK_SERIES_DEVICE_SECONDS, &seconds);
    tbk_reset();
    return 1e3 * seconds;
}

/* A context's first launch loads the kernel, which takes long. */
static void warm_up()
{
    queue(nullptr, 1);
    cudaDeviceSynchronize();
}

static void streams()
{
    cudaStream_t first, second;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    queue(first, 500);
    launch(first, 20);
    ok(cudaStreamQuery(first) == cudaErrorNotReady, "the first frame waits for no earlier work");
    launch(second, 30);
    near(booked_milliseconds(), 50, 0.05, "streams add up");
    std::thread([] { launch(cudaStreamPerThread, 20); }).join();
    near(booked_milliseconds(), 20, 0.05, "a thread that has no context yet, and then ends");
}

static void capture()
{
    cudaStream_t captured, other;
    cudaStreamCreate(&captured);
    cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
    cudaStreamBeginCapture(captured, cudaStreamCaptureModeGlobal);
    is(launch(captured, 1), TBK_ERR_STATE, "a capture gets no event");
    for (int i = 0; i < 40; i++)
        launch(other, 1);
    cudaGraph_t graph;
    size_t nodes = 0;
    ok(cudaStreamEndCapture(captured, &graph) == cudaSuccess &&
           cudaGraphGetNodes(graph, nullptr, &nodes) == cudaSuccess && nodes == 1,
       "and is not spoilt by frames beside it");
    near(booked_milliseconds(), 40, 0.05, "which have their time");
}

static CUcontext own_context()
{
    CUcontext context = nullptr;
#if CUDA_VERSION >= 13000
    cuCtxCreate(&context, nullptr, 0, 0);
#else
    cuCtxCreate(&context, 0, 0);
#endif
    warm_up();
    return context;
}

static void contexts()
{
    CUcontext context = own_context();
    launch(nullptr, 20);
    cuCtxPopCurrent(nullptr);
    near(booked_milliseconds(), 20, 0.05, "a context of the program's own that is not current");
    cuCtxDestroy(context);
    for (int turn = 0; turn < 5; turn++) {
        context = own_context();
        launch(nullptr, 5);
        cuCtxDestroy(context);
    }
    launch(nullptr, 20);
    near(booked_milliseconds(), 20, 0.05, "the events of destroyed contexts are not touched");
    launch(nullptr, 5);
    cudaDeviceReset();
    is(booked_milliseconds(), 0, "nor those that a reset of the device destroyed");
    warm_up();
    launch(nullptr, 5);
    cudaDeviceReset();
    warm_up();
    launch(nullptr, 20);
    near(booked_milliseconds(), 20, 0.05, "even if the device is in use again");
    ok(cudaGetLastError() == cudaSuccess, "the program sees no error");
}

int main()
{
    int devices = 0;
    if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) {
        tap_skip("the back end on a GPU", "there is none");
        return tap_done();
    }
    tbk_start_timing();
    warm_up();
    streams();
    capture();
    contexts();
    return tap_done();
}
