/* Device time: how long a GPU took for the work that a frame queued, with no waiting for it. It
 * goes to the account's series; see <timebook/series.h>.
 *
 * Events are read once they have finished, in later calls of tbk_device_start. Only the calls that
 * make a profile, to print, save, collect or query it, wait for the rest, and they give up after 5
 * s in which none has finished. A sample without device time keeps its host time, and the report
 * counts it. */
#ifndef TIMEBOOK_DEVICE_H
#define TIMEBOOK_DEVICE_H

#include <timebook/series.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Frames whose work has not finished, in the process. */
#define TBK_MAX_DEVICE_FRAMES 4096

/* tbk_start, and an event in the stream: a cudaStream_t or CUstream, where NULL is the legacy
 * default stream. The frame is opened whatever the result, and needs tbk_device_stop. It gets no
 * device time with
 *   TBK_ERR_NO_DEVICE  no GPU, no driver for CUDA 12 or later, or the program has not used it yet
 *   TBK_ERR_STATE      the stream is being captured, which is left alone
 *   TBK_ERR_LIMIT      the device is TBK_MAX_DEVICE_FRAMES behind */
TBK_API int tbk_device_start(void *stream);

/* An event in the same stream, and tbk_stop_items. It gives the errors of that, or else
 * TBK_ERR_NO_DEVICE if the frame gets no device time. */
TBK_API int tbk_device_stop(tbk_account account, uint64_t items);

/* A back end for another kind of device. Any thread may call its functions, several at once on
 * different events. They must not wait for the device or call timebook. Each gives 0, or an error
 * code for the caller of tbk_device_start. */
typedef struct {
    size_t size; /* sizeof(tbk_device_backend) */
    void *context;
    /* A number for where the stream lives, such as its device. Events stay within one. */
    int (*locate)(void *context, void *stream, uint64_t *domain);
    /* Queues an event. *event is NULL, or one of this domain to reuse or replace. */
    int (*record)(void *context, void *stream, void **event);
    /* The time between two events of one stream, or TBK_DEVICE_BUSY until both have passed. */
    int (*elapsed)(void *context, void *start, void *stop, double *seconds);
    void (*destroy)(void *context, void *event);
} tbk_device_backend;

#define TBK_DEVICE_BUSY 1

/* Puts a back end, which is copied, in the place of CUDA's. Gives TBK_ERR_STATE once the process
 * has one, from this call or from a tbk_device_start. */
TBK_API int tbk_set_device_backend(const tbk_device_backend *backend);

#ifdef TBK_DISABLE
TBK_API int tbk_device_start(void *stream TBK_UNUSED_)
{
    return 0;
}

TBK_API int tbk_device_stop(tbk_account account TBK_UNUSED_, uint64_t items TBK_UNUSED_)
{
    return 0;
}

TBK_API int tbk_set_device_backend(const tbk_device_backend *backend TBK_UNUSED_)
{
    return 0;
}
#endif

#ifdef __cplusplus
}
#endif

#endif
