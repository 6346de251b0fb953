/* It never starts the driver or a context: that is the program's to do, and to do first. */
#include "device/cuda.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

#include "device/cuda_driver.h"

#define POINTER(name, ...) unsigned (*name)(__VA_ARGS__);
static struct {
    DRIVER_FUNCTIONS(POINTER)
} driver;
static bool has_driver;

/* cudaDeviceReset destroys a context with its events. The handle may come back, but not the id. */
struct home {
    struct CUctx_st *context;
    unsigned long long id;
};

struct event {
    struct CUevent_st *handle;
    struct home home;
};

static void load_driver(void)
{
    void *library = dlopen("libcuda.so.1", RTLD_LAZY);
    has_driver = library != NULL;
#define FIND(name, ...) has_driver = has_driver && (*(void **)&driver.name = dlsym(library, #name));
    DRIVER_FUNCTIONS(FIND)
}

/* The one that the runtime would make current on a thread that has not called it yet. */
static struct CUctx_st *first_devices_context(void)
{
    struct CUctx_st *context = NULL;
    int device, is_active = 0;
    unsigned flags;
    if (driver.cuDeviceGet(&device, 0) == DRIVER_SUCCESS &&
        driver.cuDevicePrimaryCtxGetState(device, &flags, &is_active) == DRIVER_SUCCESS &&
        is_active && driver.cuDevicePrimaryCtxRetain(&context, device) == DRIVER_SUCCESS)
        driver.cuDevicePrimaryCtxRelease_v2(device);
    return context;
}

static bool find_home(void *stream, struct home *home)
{
    home->context = NULL;
    if (driver.cuStreamGetCtx(stream, &home->context) != DRIVER_SUCCESS)
        home->context =
            (uintptr_t)stream <= DRIVER_LAST_SPECIAL_STREAM ? first_devices_context() : NULL;
    return home->context && driver.cuCtxGetId(home->context, &home->id) == DRIVER_SUCCESS;
}

/* What is set aside for calls in a context. The relaxed mode keeps them from spoiling a capture
 * that goes on in another stream. */
struct visit {
    bool is_pushed;
    unsigned capture_mode;
};

static bool enter(struct visit *visit, struct home home)
{
    struct CUctx_st *current = NULL;
    unsigned long long id;
    if (driver.cuCtxGetId(home.context, &id) != DRIVER_SUCCESS || id != home.id ||
        driver.cuCtxGetCurrent(&current) != DRIVER_SUCCESS)
        return false;
    *visit = (struct visit){current != home.context, DRIVER_CAPTURE_RELAXED};
    if (visit->is_pushed && driver.cuCtxPushCurrent_v2(home.context) != DRIVER_SUCCESS)
        return false;
    driver.cuThreadExchangeStreamCaptureMode(&visit->capture_mode);
    return true;
}

static void leave(struct visit *visit)
{
    struct CUctx_st *popped;
    driver.cuThreadExchangeStreamCaptureMode(&visit->capture_mode);
    if (visit->is_pushed)
        driver.cuCtxPopCurrent_v2(&popped);
}

static int locate(void *unused, void *stream, uint64_t *domain)
{
    (void)unused;
    static pthread_once_t loaded = PTHREAD_ONCE_INIT;
    pthread_once(&loaded, load_driver);
    struct home home;
    if (!has_driver || !find_home(stream, &home))
        return TBK_ERR_NO_DEVICE;
    *domain = home.id;
    return 0;
}

static int record_here(void *stream, struct event *event)
{
    unsigned capture = DRIVER_NOT_CAPTURING, code = driver.cuStreamIsCapturing(stream, &capture);
    if (code == DRIVER_CAPTURE_IMPLICIT ||
        (code == DRIVER_SUCCESS && capture != DRIVER_NOT_CAPTURING))
        return TBK_ERR_STATE;
    if (code == DRIVER_SUCCESS && !event->handle)
        code = driver.cuEventCreate(&event->handle, DRIVER_EVENT_DEFAULT);
    if (code == DRIVER_SUCCESS)
        code = driver.cuEventRecord(event->handle, stream);
    return code == DRIVER_SUCCESS ? 0 : TBK_ERR_NO_DEVICE;
}

static void destroy(void *unused, void *own)
{
    (void)unused;
    struct event *event = own;
    struct visit visit;
    if (event->handle && enter(&visit, event->home)) {
        driver.cuEventDestroy_v2(event->handle);
        leave(&visit);
    }
    free(event);
}

static int record(void *unused, void *stream, void **own)
{
    struct home home;
    struct visit visit;
    if (!find_home(stream, &home))
        return TBK_ERR_NO_DEVICE;
    struct event *event = *own;
    /* A default stream moves to another device if the frame chooses one. */
    if (event && event->home.id != home.id) {
        destroy(unused, event);
        event = NULL;
    }
    *own = event = event ? event : calloc(1, sizeof *event);
    if (!event)
        return TBK_ERR_MEMORY;
    event->home = home;
    if (!enter(&visit, home))
        return TBK_ERR_NO_DEVICE;
    int status = record_here(stream, event);
    leave(&visit);
    return status;
}

static int elapsed(void *unused, void *own_start, void *own_stop, double *seconds)
{
    (void)unused;
    const struct event *start = own_start, *stop = own_stop;
    struct visit visit;
    if (start->home.id != stop->home.id || !enter(&visit, stop->home))
        return TBK_ERR_NO_DEVICE;
    float milliseconds = 0;
    unsigned code = driver.cuEventQuery(stop->handle);
    if (code == DRIVER_SUCCESS)
        code = driver.cuEventElapsedTime(&milliseconds, start->handle, stop->handle);
    leave(&visit);
    *seconds = milliseconds / 1e3;
    return code == DRIVER_SUCCESS     ? 0
           : code == DRIVER_NOT_READY ? TBK_DEVICE_BUSY
                                      : TBK_ERR_NO_DEVICE;
}

const tbk_device_backend tbk_cuda_backend = {
    sizeof tbk_cuda_backend, NULL, locate, record, elapsed, destroy};
