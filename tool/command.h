/* What the subcommands share: their options, their way of failing, their input and output. */
#ifndef TOOL_COMMAND_H
#define TOOL_COMMAND_H

#include <getopt.h>

#include "html.h"
#include "report/report.h"

enum { EXIT_REGRESSION = 1, EXIT_BAD_INPUT = 2 };

struct command {
    const char *name, *summary, *help;
    const struct option *options; /* beside --help and -o; ends with zeros */
    /* Takes one option, or with OPERAND a file. */
    void (*take)(int option, const char *argument);
    int (*run)(void);
};

#define OPERAND 1

extern const struct command report_command, html_command, export_command, diff_command,
    scaling_command, merge_command, status_command, run_command;

/* From -o; NULL for standard output. */
extern const char *output_path;

/* One line on standard error. */
void caution(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The same, and exits with EXIT_BAD_INPUT. */
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Fails if there was no memory for it. */
void *must(void *allocated);

/* The index of the text among choices that end with NULL. */
int choice_of(const char *option, const char *text, const char *const *choices);

/* A fraction, from "5%" or "5". */
double percentage_of(const char *option, const char *text);

/* The profiles on the command line. */
struct inputs {
    struct input {
        const char *name;
        struct profile *profile;
    } * all;
    size_t count;
};

/* "-" is standard input. Nothing is read yet. */
void inputs_add(struct inputs *inputs, const char *path);

/* Fails on a bad file. */
void input_read(struct input *input);
void inputs_read(struct inputs *inputs);
struct input *inputs_read_one(struct inputs *inputs);

/* Also fails on a run that recorded nothing, which must not pass for a fast one. */
void inputs_read_timed(struct inputs *inputs);

/* Writes all of the output, or fails and leaves none. */
void deliver(struct buffer *output);

/* The same for a document, which it releases. It becomes a page if asked, or if the output's name
 * says so. */
void deliver_document(struct document *document, bool as_html, const struct plot *plots,
                      size_t plot_count);
void deliver_text(struct document *document);

#endif
