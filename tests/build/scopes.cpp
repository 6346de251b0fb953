/* TBK_SCOPE in C++. */
#include <stdexcept>
#include <timebook.h>

extern "C" {
#include "tap.h"
}

namespace
{

uint64_t ticks = 1;

double figure(const char *name, tbk_figure which)
{
    return tbk_read(tbk_account_named(name), which);
}

void throw_from_depth(int depth) // NOLINT(misc-no-recursion)
{
    TBK_SCOPE("thrower");
    ticks += 1;
    if (depth == 1)
        throw std::runtime_error("diverged");
    throw_from_depth(depth - 1);
}

void test_exceptions()
{
    TBK_SCOPE("catcher");
    try {
        TBK_SCOPE_AS(tbk_account_named("between"));
        throw_from_depth(3);
    } catch (const std::runtime_error &) {
        ticks += 10;
    }
    is(figure("thrower", TBK_CALLS), 3, "an exception closes each scope that it passes");
    is(figure("between", TBK_INCLUSIVE), 3, "a computed one too, before the handler runs");
    is(figure("catcher", TBK_SELF), 10, "the handler's time is its own scope's");
}

tbk_account no_account()
{
    throw std::runtime_error("no name");
}

void test_scope_that_never_opened()
{
    tbk_start_as(TBK_OUTPUT);
    try {
        TBK_SCOPE_AS(no_account());
    } catch (const std::runtime_error &) {
        is(tbk_stop(TBK_OUTPUT), 0, "a scope whose argument throws closes nothing");
    }
}

template <typename Number> struct Cell {
    Cell()
    {
        TBK_SCOPE("life");
    }
    ~Cell()
    {
        TBK_SCOPE("life");
    }
};

void test_templates_and_lambdas()
{
    [] {
        TBK_SCOPE("life");
        const Cell<int> whole;
        const Cell<double> real;
    }();
    is(figure("life", TBK_CALLS), 5, "scopes work in lambdas, templates and destructors");
}

} // namespace

int main() // NOLINT(bugprone-exception-escape)
{
    tbk_set_clock([] { return ticks; }, 1);
    tbk_start_timing();
    test_exceptions();
    test_scope_that_never_opened();
    test_templates_and_lambdas();
    is(tbk_stop(TBK_OUTPUT), TBK_ERR_NO_START, "no frame is left open");
    return tap_done();
}
