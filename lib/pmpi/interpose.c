#include "pmpi/interpose.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "pmpi/run.h"

#define WRAPPER(...)
#define FUNCTION(name) "MPI_" #name,
const char *const tbk_function_names[FUNCTIONS] = {
    "MPI_Init",
    "MPI_Init_thread",
    "MPI_Finalize",
#include "lib/pmpi/functions.inc"
};

/* A function of every MPI that this library does not wrap. */
#define MPI_MARK "PMPI_Get_version"

enum { MAX_OBJECTS = 2048, EXIT_REFUSED = 2, EXIT_NO_SYMBOL = 127 };

struct unseen_code tbk_unseen_code;

struct objects {
    size_t count;
    const char *paths[MAX_OBJECTS];
};

static int list_object(struct dl_phdr_info *object, size_t size, void *list)
{
    (void)size;
    struct objects *objects = list;
    if (object->dlpi_name[0] == '/')
        objects->paths[objects->count++] = object->dlpi_name;
    return objects->count == MAX_OBJECTS;
}

/* As an object finds it among itself and its own dependencies. */
static void *symbol_within(const char *path, const char *name)
{
    void *handle = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    void *symbol = handle ? dlsym(handle, name) : NULL;
    if (handle)
        dlclose(handle);
    return symbol;
}

static const char *object_of(const void *address)
{
    Dl_info object;
    return dladdr(address, &object) ? object.dli_fname : "";
}

any_function *tbk_next_function(const char *name)
{
    void *symbol = dlsym(RTLD_NEXT, name);
    /* A plug-in's own libraries are not among the next. */
    struct objects objects = {0};
    if (!symbol)
        dl_iterate_phdr(list_object, &objects);
    for (size_t i = 0; i < objects.count && !symbol; i++) {
        symbol = symbol_within(objects.paths[i], name);
        if (symbol && strcmp(object_of(symbol), object_of(tbk_function_names)) == 0)
            symbol = NULL;
    }
    if (!symbol) {
        fprintf(stderr, "timebook: the program calls %s, which its MPI library lacks\n", name);
        _exit(EXIT_NO_SYMBOL);
    }
    any_function *function;
    memcpy((void *)&function, (const void *)&symbol, sizeof function);
    return function;
}

bool tbk_is_first_definition(const char *name)
{
    return strcmp(object_of(dlsym(RTLD_DEFAULT, name)), object_of(tbk_function_names)) == 0;
}

static int note_program(struct dl_phdr_info *program, size_t size, void *unused)
{
    (void)size, (void)unused;
    for (size_t i = 0; i < program->dlpi_phnum; i++)
        if (program->dlpi_phdr[i].p_type == PT_LOAD && program->dlpi_phdr[i].p_flags & PF_X)
            tbk_unseen_code = (struct unseen_code){
                program->dlpi_addr + program->dlpi_phdr[i].p_vaddr, program->dlpi_phdr[i].p_memsz};
    return 1; /* the program comes first */
}

void tbk_find_unseen_code(void)
{
    dl_iterate_phdr(note_program, NULL);
}

/* Handles differ between MPIs, so the first call with one would crash. */
void tbk_refuse_other_mpi(void)
{
    void *ours = symbol_within(object_of(tbk_function_names), MPI_MARK);
    struct objects objects = {0};
    dl_iterate_phdr(list_object, &objects);
    for (size_t i = 0; ours && i < objects.count; i++) {
        void *theirs = symbol_within(objects.paths[i], MPI_MARK);
        if (theirs && theirs != ours) {
            fprintf(stderr,
                    "timebook: the program uses another MPI (%s) than this timebook was built with "
                    "(%s). "
                    "Build timebook with the program's MPI.\n",
                    object_of(theirs), object_of(ours));
            tbk_run_silence_wrapper();
            _exit(EXIT_REFUSED);
        }
    }
    dlerror(); /* the misses are not the program's errors */
}
