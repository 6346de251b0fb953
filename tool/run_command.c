/* Becomes the program, with libtimebook-pmpi preloaded. So output, exit status and signals are the
 * program's own. */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "command.h"
#include "run_protocol.h"

#define PMPI_LIBRARY "libtimebook-pmpi.so.0"
#define CORE_LIBRARY "libtimebook.so.0"

enum { EXIT_NOT_EXECUTABLE = 126, EXIT_NOT_FOUND = 127 };

static struct buffer words;

static void take(int option, const char *argument)
{
    (void)option;
    buffer_add(&words, (const void *)&argument, sizeof argument);
}

/* The way from the configured folder of programs to that of libraries, which a move preserves. */
static void write_way_to_libraries(struct buffer *out)
{
    const char *programs = BINDIR "/", *libraries = LIBDIR "/";
    size_t shared = 0;
    for (size_t i = 0; programs[i] != '\0' && programs[i] == libraries[i]; i++)
        shared = programs[i] == '/' ? i + 1 : shared;
    for (const char *at = programs + shared; *at != '\0'; at++)
        buffer_text(out, at[0] == '/' && at[-1] != '/' ? "../" : "");
    buffer_text(out, libraries + shared);
}

static bool has_library(struct buffer *folder, char found[PATH_MAX])
{
    size_t length = folder->size;
    buffer_text(folder, "/" PMPI_LIBRARY);
    bool has = access(buffer_string(folder), R_OK) == 0;
    folder->size = length;
    has = has && realpath(buffer_string(folder), found);
    folder->size = 0;
    return has;
}

/* Beside this program, installed or in the build folder; or where configure put it. */
static void find_libraries(char found[PATH_MAX])
{
    char self[PATH_MAX];
    const char *here = realpath("/proc/self/exe", self) ? dirname(self) : BINDIR;
    struct buffer folder = {0};
    tbk_buffer_printf(&folder, "%s/../.libs", here);
    bool has = has_library(&folder, found);
    tbk_buffer_printf(&folder, "%s/", here);
    write_way_to_libraries(&folder);
    has = has || has_library(&folder, found);
    buffer_text(&folder, LIBDIR);
    if (!has && !has_library(&folder, found))
        fail("run needs " PMPI_LIBRARY ", which is not in " LIBDIR
             ": was timebook built without MPI?");
    tbk_buffer_release(&folder);
}

static void set_first(const char *variable, const char *value)
{
    const char *earlier = getenv(variable);
    struct buffer list = {0};
    tbk_buffer_printf(&list, "%s%s%s", value, earlier && earlier[0] ? ":" : "",
                      earlier ? earlier : "");
    if (list.failed || setenv(variable, buffer_string(&list), true) != 0)
        fail("out of memory");
    tbk_buffer_release(&list);
}

/* Both libraries, so that a moved installation does not depend on its run path. */
static void preload(void)
{
    char folder[PATH_MAX], list[2 * PATH_MAX + 64];
    find_libraries(folder);
    if (strchr(folder, ':'))
        fail("%s: the loader cannot take a path with a colon", folder);
    if (strchr(folder, ' ')) { /* LD_PRELOAD is split at spaces too */
        set_first("LD_LIBRARY_PATH", folder);
        set_first("LD_PRELOAD", PMPI_LIBRARY);
    } else {
        snprintf(list, sizeof list, "%s/" PMPI_LIBRARY ":%s/" CORE_LIBRARY, folder, folder);
        set_first("LD_PRELOAD", list);
    }
    set_first("ASAN_OPTIONS", "verify_asan_link_order=0"); /* it would refuse any preload */
}

/* Now, not at the end of a long run. Only rank 0 writes, but a folder that one node lacks is rare.
 */
static void check_output(void)
{
    if (strcmp(output_path, "-") == 0)
        fail("run saves to a file, since standard output is the program's");
    char copy[PATH_MAX];
    struct stat status;
    bool exists = stat(output_path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode))
        fail("%s: %s", output_path, strerror(EISDIR));
    if (snprintf(copy, sizeof copy, "%s", output_path) >= PATH_MAX / 2)
        fail("%s: %s", output_path, strerror(ENAMETOOLONG));
    if (access(exists ? output_path : dirname(copy), W_OK) != 0)
        fail("%s: %s", output_path, strerror(errno));
}

static void give_orders(void)
{
    int claim = memfd_create(RUN_CLAIM_NAME, MFD_CLOEXEC);
    struct buffer orders = {0};
    tbk_buffer_printf(&orders, "%ld %d ", (long)getpid(), fcntl(claim, F_DUPFD, RUN_LOWEST_FD));
    char folder[PATH_MAX];
    if (output_path && output_path[0] != '/' && getcwd(folder, sizeof folder))
        tbk_buffer_printf(&orders, "%s/", folder); /* the program may move */
    buffer_text(&orders, output_path ? output_path : "");
    if (orders.failed || setenv(RUN_VARIABLE, buffer_string(&orders), true) != 0)
        fail("out of memory");
    tbk_buffer_release(&orders);
}

static int run(void)
{
    if (words.size == 0)
        fail("run needs a program; see 'timebook run --help'");
    take(OPERAND, NULL);
    char *const *program = must(words.failed ? NULL : words.data);
    if (output_path)
        check_output();
    preload();
    give_orders();
    execvp(program[0], program);
    int cause = errno;
    caution("%s: %s", program[0], strerror(cause));
    return cause == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_EXECUTABLE;
}

const struct command run_command = {
    "run",
    "runs an unmodified program, and reports its work and MPI time",
    "usage: mpirun -n N timebook run [-o PROFILE] -- PROGRAM [ARGUMENT]...\n"
    "\n"
    "Runs the program with libtimebook-pmpi preloaded. At MPI_Finalize, or at exit without MPI, "
    "the\n"
    "report goes to standard error and the profile to PROFILE. Every rank must run under it.\n"
    "\n"
    "Examples:\n"
    "  mpirun -n 4 timebook run -o run.json -- ./app input.dat\n"
    "  timebook run -- ./serial-app\n",
    (const struct option[]){{0}},
    take,
    run,
};
