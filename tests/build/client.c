/* Uses the calls. It is also compiled with the library disabled. */
#include <timebook/books.h>
#include <timebook/coroutines.h>
#include <timebook/meters.h>
#include <timebook/phases.h>

static uint64_t ticks(void)
{
    static uint64_t count;
    return ++count;
}

static int use_details(void)
{
    uint64_t calls;
    double values[TBK_MAX_METERS], inclusive[TBK_MAX_METERS];
    tbk_book *book = tbk_book_create("book"), *previous;
    int status = tbk_use_book(book, &previous);
    tbk_coroutine *coroutine = tbk_coroutine_create();
    return status || !book || !coroutine || tbk_start_timing() || tbk_switch_to(coroutine) ||
           tbk_switch_to_poller() || tbk_switch_to_scheduler() ||
           tbk_coroutine_destroy(coroutine) || tbk_set_phase(TBK_PHASE_INIT) ||
           tbk_add_call(TBK_OUTPUT, 1, 2) || tbk_set_order(TBK_OUTPUT, 1) ||
           tbk_phase_statistic(TBK_OUTPUT, TBK_PHASE_INIT, TBK_PHASE_CALLS, values) ||
           tbk_enable_meters("memory") || tbk_meter_heading(1) || tbk_meter_values(values) ||
           tbk_read_meters(TBK_OUTPUT, &calls, values, inclusive) || tbk_use_book(previous, NULL) ||
           tbk_book_destroy(book);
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
    return status || use_details() || before <= 0 || tbk_now() < before ||
           !tbk_account_name(tbk_account_after(TBK_NONE)) || !tbk_strerror(status);
}
