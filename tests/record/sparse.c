/* Frames that are far apart are posted in batches, and close ones singly. Both must be exact. */
#include "books.h"

enum { TURNS = 700, FAR = 50000 };

static void run(int64_t ticks)
{
    for (int turn = 0; turn < TURNS; turn++) {
        tbk_start();
        spend(TBK_OUTPUT, ticks);
        spend(TBK_EXAMINE1 + turn % 2, ticks);
        tbk_stop(TBK_ASSEMBLE);
    }
}

int main(void)
{
    use_test_clock();
    tbk_start_timing();
    tbk_start();
    for (int change = 0; change < 2; change++) {
        run(FAR);
        run(1);
    }
    double each = 2.0 * TURNS * (FAR + 1);
    is(tbk_read(TBK_OUTPUT, TBK_SELF), each, "a read sees frames of both kinds");
    tbk_stop(TBK_INTEGRATION);
    load_books();
    ok(figure(path_row("INTEGRATION/ASSEMBLE/OUTPUT"), "calls", "sum") == 4 * TURNS &&
           figure(path_row("INTEGRATION/ASSEMBLE/EXAMINE2"), "self", "sum") == each / 2 &&
           figure(path_row("INTEGRATION/ASSEMBLE"), "inclusive", "sum") == 2 * each &&
           books_balance(),
       "the tree is exact across changes between the two");
    return tap_done();
}
