#include "write/html.h"
#include "commands/command.h"

static struct inputs inputs;

static void take(int option, const char *argument)
{
    (void)option;
    inputs_add(&inputs, argument);
}

static int run(void)
{
    const struct profile *profile = inputs_read_one(&inputs)->profile;
    struct document document = {0};
    struct buffer page = {0};
    tbk_report_build(&document, profile, &(struct view){.unfold = true});
    write_html(&page, &document, profile, NULL, 0);
    tbk_document_release(&document);
    deliver(&page);
    return 0;
}

const struct command html_command = {
    "html",
    "one self-contained page, with a flame graph and a heat map",
    "usage: timebook html FILE [-o PAGE]\n"
    "\n"
    "Writes one page that needs no network, to PAGE or to standard output.\n"
    "\n"
    "Example:\n"
    "  timebook html run.json -o run.html\n",
    (const struct option[]){{0}},
    take,
    run,
};
