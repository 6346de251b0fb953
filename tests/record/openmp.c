#include "books.h"

int main(void)
{
    tbk_start_timing();
    tbk_start();
#pragma omp parallel for num_threads(4) schedule(static)
    for (int i = 0; i < 4000; i++) {
        TBK_SCOPE("cell");
    }
    tbk_stop(TBK_INTEGRATION);
    load_books();
#ifdef _OPENMP
    json_t *row = row_named("threads", "cell");
    ok(field(row, "threads") == 4 && figure(row, "calls", "sum") == 4000,
       "OpenMP threads need no set-up");
    is(figure(path_row("INTEGRATION/cell"), "calls", "sum"), 1000,
       "the timing thread's part is in the tree");
#else
    tap_skip("OpenMP threads need no set-up", "the compiler has no OpenMP");
#endif
    return tap_done();
}
