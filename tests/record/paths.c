#include <string.h>

#include "books.h"
#include "resident.h"

enum { LEFT = TBK_EXAMINE1, RIGHT = TBK_EXAMINE2 };

// NOLINTNEXTLINE(misc-no-recursion)
static void branch(int levels)
{
    for (tbk_account side = LEFT; levels > 0 && side <= RIGHT; side++) {
        tbk_start();
        pass_time(1);
        branch(levels - 1);
        tbk_stop(side);
    }
}

static void past_the_cap(void)
{
    enum { LEVELS = 22 };
    double before = peak_megabytes();
    branch(LEVELS);
    grew_less_than(32, before, "8 million paths take bounded memory");
    double frames = (1 << LEVELS) - 1; /* of each side */
    load_books();
    ok(json_is_true(sheet("cut")) && strstr(printed(tbk_print), "tree is cut"),
       "the tree is marked as cut");
    is((double)json_array_size(sheet("paths")), 65536, "at 65,536 paths");
    json_t *left = row_named("accounts", "EXAMINE1");
    ok(figure(left, "calls", "sum") == frames && figure(left, "self", "sum") == frames,
       "calls and self time stay exact");
    /* Only the frames on the path that always goes right lie in no left frame. */
    is(figure(left, "inclusive", "sum"), 2 * frames - LEVELS, "so does inclusive time");
    ok(books_balance(), "the books balance");
}

static void up_to_the_cap(void)
{
    tbk_reset();
    for (int turn = 0; turn < 2; turn++) {
        tbk_start();
        tbk_start();
        branch(15);
        tbk_stop(TBK_ASSEMBLE);
        tbk_stop(TBK_INTEGRATION);
    }
    load_books();
    ok(json_is_false(sheet("cut")) && json_array_size(sheet("paths")) == 65536,
       "65,536 paths are whole, though pending ones came on top");
    is(figure(json_array_get(sheet("paths"), 65535), "calls", "sum"), 2, "to the last");
}

int main(void)
{
    use_test_clock();
    tbk_start_timing();
    past_the_cap();
    up_to_the_cap();
    return tap_done();
}
