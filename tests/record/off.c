#include <stdlib.h>
#include <string.h>

#include "books.h"

int main(void)
{
    setenv("TIMEBOOK_OFF", "1", 1);
    use_test_clock();
    tbk_account solver = tbk_account_named("solver");
    ok(tbk_start_timing() == 0 && tbk_start_as(solver) == 0 && tbk_lap(solver) == 0 &&
           tbk_stop(solver) == 0 && tbk_stop(solver) == 0,
       "switched off, all calls succeed");
    double before = tbk_now();
    spend(solver, 5);
    is(tbk_now() - before, 5, "tbk_now works");
    ok(tbk_read(solver, TBK_CALLS) == 0 && tbk_read(TBK_WHOLE, TBK_SELF) == 0, "reads give 0");
    ok(load_books() && json_array_size(sheet("accounts")) == 0 &&
           strstr(printed(tbk_print), "TIMEBOOK_OFF"),
       "the profile is empty, and the report says why");
    is(tbk_stop_timing(), 0, "timing stops");
    return tap_done();
}
