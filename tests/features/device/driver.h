/* The state of the stand-in for CUDA's driver, which a test sets as a program would. */
#ifndef TESTS_DEVICE_DRIVER_H
#define TESTS_DEVICE_DRIVER_H

#include <cuda.h>
#include <stdbool.h>

struct CUstream_st {
    CUcontext context;
    float milliseconds;
    bool is_capturing;
};

struct CUctx_st {
    bool is_active;
    unsigned long long id;
    struct CUstream_st default_stream;
};

extern struct machine {
    struct CUctx_st contexts[2]; /* the primary ones, by device */
    CUcontext current;
    CUstreamCaptureMode mode;
    int pushes, retains, busy_answers;
} machine;

#endif
