#include <stdlib.h>

#include "commands/command.h"
#include "compare/scaling.h"

static struct inputs inputs;
static struct scaling_options options = {.least_share = 0.01};
static bool as_html;

static void take(int option, const char *argument)
{
    if (option == OPERAND)
        inputs_add(&inputs, argument);
    else if (option == 'm')
        options.least_share = percentage_of("--min-share", argument);
    options.weak |= option == 'w';
    as_html |= option == 'H';
}

static int run(void)
{
    static struct plot plots[SCALING_PLOTS];
    inputs_read_timed(&inputs);
    for (const struct input *input = inputs.all; input < inputs.all + inputs.count; input++)
        if (input->profile->run.local && input->profile->run.world_size > 1)
            fail("%s: only rank %d of %d; join the ranks' files with timebook merge", input->name,
                 input->profile->run.rank, input->profile->run.world_size);
    struct document document = {0};
    build_scaling(&document, plots, &inputs, &options);
    deliver_document(&document, as_html, plots, SCALING_PLOTS);
    return 0;
}

const struct command scaling_command = {
    "scaling",
    "speed-up and efficiency per account, over runs of several sizes",
    "usage: timebook scaling [OPTION]... FILE...\n"
    "\n"
    "Compares each run with the smallest, and names the account that scales worst. The files may\n"
    "come in any order; runs of one size are averaged.\n"
    "\n"
    "  --weak                the problem grew with the ranks, so the ideal time is constant\n"
    "  --min-share PERCENT   judge only accounts with this share of the largest run (default 1%)\n"
    "  --html                write a page with plots; -o with a name that ends in .html does so "
    "too\n"
    "  -o FILE               write to FILE\n"
    "\n"
    "Example:\n"
    "  timebook scaling n1.json n2.json n4.json -o scaling.html\n",
    (const struct option[]){{"weak", no_argument, NULL, 'w'},
                            {"min-share", required_argument, NULL, 'm'},
                            {"html", no_argument, NULL, 'H'},
                            {0}},
    take,
    run,
};
