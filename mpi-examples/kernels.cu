/* Device time for kernels that spin for a known time, and what taking it costs.
 *
 *   nvcc kernels.cu $(pkg-config --cflags --libs-only-L --libs-only-l timebook) -o kernels
 *
 * Without a GPU the launches fail, and the report has the host's time alone. */
#include <cuda_runtime.h>
#include <timebook/device.h>

enum Way { UNTIMED, EVENTS, SYNCHRONISED };

static __device__ unsigned long long device_nanoseconds()
{
    unsigned long long now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

static __global__ void spin(unsigned long long nanoseconds)
{
    for (unsigned long long start = device_nanoseconds();
         device_nanoseconds() - start < nanoseconds;)
        continue;
}

/* Gives the seconds until all kernels have finished. */
static double run(Way way, const char *name, cudaStream_t stream, int kernels, double seconds)
{
    tbk_account account = tbk_account_named(name);
    double start = tbk_now();
    for (int kernel = 0; kernel < kernels; kernel++) {
        if (way == EVENTS)
            tbk_device_start(stream);
        else if (way == SYNCHRONISED)
            tbk_start();
        spin<<<1, 1, 0, stream>>>(static_cast<unsigned long long>(1e9 * seconds));
        if (way == EVENTS) {
            tbk_device_stop(account, 1);
        } else if (way == SYNCHRONISED) {
            cudaStreamSynchronize(stream);
            tbk_stop_items(account, 1);
        }
    }
    cudaStreamSynchronize(stream);
    return tbk_now() - start;
}

int main()
{
    cudaStream_t stream = nullptr;
    bool has_gpu = cudaStreamCreate(&stream) == cudaSuccess;
    tbk_start_timing();
    run(UNTIMED, "warm-up", stream, 10, 1e-3);
    run(EVENTS, "spin 1 ms", stream, 200, 1e-3);
    double untimed = run(UNTIMED, "untimed", stream, 5000, 1e-4);
    double events = run(EVENTS, "spin 100 us", stream, 5000, 1e-4);
    double synchronised = run(SYNCHRONISED, "spin 100 us, synchronised", stream, 5000, 1e-4);
    tbk_print(stdout);

    double device_seconds;
    tbk_series_statistic(tbk_account_named("spin 1 ms"), TBK_ALL_BINS, TBK_SERIES_DEVICE_SECONDS,
                         &device_seconds);
    if (has_gpu)
        printf("\nDevice time of 1 ms kernels is off by %+.2f%%. A loop of 100 us kernels takes "
               "%+.1f%% with events, and %+.1f%% synchronised.\n",
               100 * (device_seconds / 0.2 - 1), 100 * (events / untimed - 1),
               100 * (synchronised / untimed - 1));
    return 0;
}
