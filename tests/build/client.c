/* Uses every call. It is also compiled with the library disabled. */
#include <timebook.h>

static uint64_t ticks(void)
{
    static uint64_t count;
    return ++count;
}

int main(void)
{
    tbk_spread spread;
    double before = tbk_now();
    int status =
        tbk_set_clock(ticks, 1e-9) | tbk_declare(TBK_FIRST_USER, "declared") | tbk_start_timing();
    tbk_account named = tbk_account_named("named");
    {
        TBK_SCOPE("scope");
        TBK_SCOPE_AS(named);
        status |= tbk_start();
        status |= tbk_lap(TBK_FIRST_USER);
        status |= tbk_stop(named);
        status |= tbk_start_as(named);
        status |= tbk_stop(named);
    }
    status |= tbk_collected(named, TBK_CALLS, &spread);
    printf("%g %g %g\n", tbk_read(named, TBK_CALLS), tbk_read_sum(TBK_MISC, named, TBK_CALLS),
           spread.sum);
    status |= tbk_print(stderr) | tbk_print_local(stderr) | tbk_save("/dev/null") |
              tbk_save_local("/dev/null") | tbk_set_label("a", "b") | tbk_reset() |
              tbk_stop_timing();
    return status || before <= 0 || tbk_now() < before ||
           !tbk_account_name(tbk_account_after(TBK_NONE)) || !tbk_strerror(status);
}
