#include "command.h"

#include <errno.h>
#include <fnmatch.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "profile/files.h"
#include "profile/spelling.h"
#include "read.h"
#include "report/text.h"

const char *output_path;

/* Spelled, since names and paths may hold line breaks and escape codes. */
__attribute__((format(printf, 1, 0))) static void say(const char *format, va_list arguments)
{
    char message[4096];
    vsnprintf(message, sizeof message, format, arguments);
    struct buffer line = {0};
    tbk_spell(&line, message, SPELL_FOR_DISPLAY);
    fprintf(stderr, "timebook: %s\n", line.failed ? "out of memory" : buffer_string(&line));
    tbk_buffer_release(&line);
}

void caution(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    exit(EXIT_BAD_INPUT);
}

void *must(void *allocated)
{
    if (!allocated)
        fail("out of memory");
    return allocated;
}

int choice_of(const char *option, const char *text, const char *const *choices)
{
    struct buffer list = {0};
    for (int choice = 0; choices[choice]; choice++)
        if (strcmp(text, choices[choice]) == 0)
            return choice;
    for (int choice = 0; choices[choice]; choice++)
        tbk_buffer_printf(&list, "%s%s",
                          choice == 0           ? ""
                          : choices[choice + 1] ? ", "
                                                : " or ",
                          choices[choice]);
    fail("%s takes %s, not '%s'", option, buffer_string(&list), text);
}

double percentage_of(const char *option, const char *text)
{
    char *end;
    double percent = strtod(text, &end);
    if (end == text || (*end != '\0' && strcmp(end, "%") != 0) || !isfinite(percent) || percent < 0)
        fail("%s takes a percentage such as 5%%, not '%s'", option, text);
    if (*end == '\0' && percent > 0 && percent < 1)
        fail("%s %s could be a fraction or a percentage: write %g%% or %g%%", option, text,
             100 * percent, percent);
    return percent / 100;
}

void inputs_add(struct inputs *inputs, const char *path)
{
    inputs->all = must(reallocarray(inputs->all, inputs->count + 1, sizeof *inputs->all));
    inputs->all[inputs->count++] = (struct input){path, NULL};
}

void input_read(struct input *input)
{
    static bool standard_input_is_read;
    bool is_standard = strcmp(input->name, "-") == 0;
    if (is_standard && standard_input_is_read)
        fail("standard input can be read only once");
    standard_input_is_read |= is_standard;
    input->name = is_standard ? "standard input" : input->name;
    FILE *file = is_standard ? stdin : fopen(input->name, "rb");
    if (!file)
        fail("%s: %s", input->name, strerror(errno));
    struct stat read = {0}, written;
    if (fstat(fileno(file), &read) == 0 && S_ISDIR(read.st_mode))
        fail("%s: %s; 'timebook merge FOLDER' makes a profile of checkpoints", input->name,
             strerror(EISDIR));
    if (output_path && S_ISREG(read.st_mode) && stat(output_path, &written) == 0 &&
        read.st_dev == written.st_dev && read.st_ino == written.st_ino)
        fail("%s: is also an input, and would be lost", output_path);
    struct problem problem;
    input->profile = read_profile(file, &problem);
    if (!input->profile)
        fail("%s: %s", input->name, problem.text);
    fclose(file);
}

void inputs_read(struct inputs *inputs)
{
    if (inputs->count == 0)
        fail("no profile given; see --help");
    for (size_t i = 0; i < inputs->count; i++)
        input_read(&inputs->all[i]);
}

struct input *inputs_read_one(struct inputs *inputs)
{
    if (inputs->count > 1)
        fail("one profile at a time: '%s' is one too many", inputs->all[1].name);
    inputs_read(inputs);
    return inputs->all;
}

void inputs_read_timed(struct inputs *inputs)
{
    inputs_read(inputs);
    for (size_t i = 0; i < inputs->count; i++)
        if (tbk_profile_account(inputs->all[i].profile, WHOLE_NAME) == NO_ROW)
            fail("%s: the run recorded nothing", inputs->all[i].name);
}

void deliver(struct buffer *output)
{
    if (output->failed)
        fail("out of memory");
    if (!(output_path ? tbk_write_file(output_path, output) : tbk_write_stream(stdout, output))) {
        if (errno == EPIPE)
            raise(SIGPIPE); /* quietly, as `| head` expects */
        fail("%s: %s", output_path ? output_path : "standard output", strerror(errno));
    }
    tbk_buffer_release(output);
}

static bool wants_colour(void)
{
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return !output_path && isatty(STDOUT_FILENO) && (!refusal || refusal[0] == '\0') &&
           (!terminal || strcmp(terminal, "dumb") != 0);
}

void deliver_text(struct document *document)
{
    struct buffer text = {0};
    tbk_text_render(&text, document, wants_colour());
    tbk_document_release(document);
    deliver(&text);
}

void deliver_document(struct document *document, bool as_html, const struct plot *plots,
                      size_t plot_count)
{
    if (!as_html && (!output_path || fnmatch("*.html", output_path, FNM_CASEFOLD) != 0)) {
        deliver_text(document);
        return;
    }
    struct buffer page = {0};
    write_html(&page, document, NULL, plots, plot_count);
    tbk_document_release(document);
    deliver(&page);
}
