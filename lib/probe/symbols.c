#include "probe/symbols.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct symbol_file {
    struct symbol_file *next;
    Dwfl *session;
    Dwfl_Module *module; /* NULL if it cannot be read */
    char path[];
};

static Dwfl_Module *module_of(struct symbols *symbols, const char *path)
{
    /* Not the standard search, which may ask a server. */
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_build_id_find_debuginfo};
    struct symbol_file *file = symbols->files;
    while (file && strcmp(file->path, path) != 0)
        file = file->next;
    if (file || !(file = calloc(1, sizeof *file + strlen(path) + 1)))
        return file ? file->module : NULL;
    memcpy(file->path, path, strlen(path));
    file->next = symbols->files;
    symbols->files = file;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    file->session = descriptor >= 0 ? dwfl_begin(&callbacks) : NULL;
    if (file->session) {
        file->module = dwfl_report_elf(file->session, path, path, descriptor, 0, true);
        dwfl_report_end(file->session, NULL, NULL);
    }
    if (descriptor >= 0 && !file->module)
        close(descriptor);
    return file->module;
}

/* Compilers name their copies and pieces of a function by a suffix. OpenMP's regions keep theirs.
 */
static void drop_suffix(char *name)
{
    static const char *const suffixes[] = {".cold",      ".constprop.", ".isra.",      ".part.",
                                           ".lto_priv.", ".llvm.",      ".localalias", "@"};
    for (size_t i = 0; i < sizeof suffixes / sizeof *suffixes; i++) {
        char *found = strstr(name, suffixes[i]);
        if (found && found > name)
            *found = '\0';
    }
    char *dot = strchr(name, '.'); /* a nested function has a number */
    if (dot && dot > name && dot[1 + strspn(dot + 1, "0123456789")] == '\0')
        *dot = '\0';
}

typedef char *demangler(const char *, char *, size_t *, int *);
static demangler *demangle;

/* Loaded late, so that a program with a C++ library of its own keeps that. */
void tbk_symbols_prepare(void)
{
    static bool is_prepared;
    if (__atomic_load_n(&is_prepared, __ATOMIC_ACQUIRE))
        return;
    demangler *found = NULL;
    void *library = dlopen("libstdc++.so.6", RTLD_LAZY);
    if (library)
        *(void **)&found = dlsym(library, "__cxa_demangle");
    __atomic_store_n(&demangle, found, __ATOMIC_RELAXED);
    __atomic_store_n(&is_prepared, true, __ATOMIC_RELEASE);
}

static struct symbol_text spelled(const char *symbol)
{
    struct symbol_text out = {""};
    char *name = strdup(symbol);
    if (!name)
        return out;
    drop_suffix(name);
    char *of_cxx =
        demangle && strncmp(name, "_Z", 2) == 0 ? demangle(name, NULL, NULL, &(int){0}) : NULL;
    const char *procedure = strncmp(name, "__", 2) == 0 ? strstr(name + 2, "_MOD_") : NULL;
    if (procedure)
        snprintf(out.text, sizeof out.text, "%.*s::%s", (int)(procedure - name - 2), name + 2,
                 procedure + strlen("_MOD_"));
    else
        snprintf(out.text, sizeof out.text, "%s", of_cxx ? of_cxx : name);
    free(of_cxx);
    free(name);
    return out;
}

struct symbol_text tbk_symbols_function(struct symbols *symbols, const char *path, uint64_t address)
{
    Dwfl_Module *module = module_of(symbols, path);
    GElf_Off offset = 0;
    GElf_Sym symbol = {0};
    const char *name =
        module ? dwfl_module_addrinfo(module, address, &offset, &symbol, NULL, NULL, NULL) : NULL;
    /* In stripped code it gives the nearest label, however far that is. */
    return spelled(name && (offset == 0 || offset < symbol.st_size) ? name : "");
}

struct search {
    Dwarf_Addr address;
    const char *file;
    int line;
};

static int take_if_around(Dwarf_Die *function, void *argument)
{
    struct search *search = argument;
    if (dwarf_haspc(function, search->address) <= 0)
        return DWARF_CB_OK;
    search->file = dwarf_decl_file(function);
    dwarf_decl_line(function, &search->line);
    return DWARF_CB_ABORT;
}

/* One by one, since clang writes no index of addresses. */
static Dwarf_Die *unit_around(Dwfl_Module *module, uint64_t address, Dwarf_Addr *bias)
{
    Dwarf_Die *unit = NULL;
    while (module && (unit = dwfl_module_nextcu(module, unit, bias)) &&
           dwarf_haspc(unit, address - *bias) <= 0)
        continue;
    return unit;
}

struct symbol_text tbk_symbols_innermost(struct symbols *symbols, const char *path,
                                         uint64_t address)
{
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = unit_around(module_of(symbols, path), address, &bias), *scopes = NULL;
    int count = unit ? dwarf_getscopes(unit, address - bias, &scopes) : 0;
    const char *name = NULL;
    for (int i = 0; i < count && !name; i++)
        if (dwarf_tag(&scopes[i]) == DW_TAG_inlined_subroutine)
            name = dwarf_diename(&scopes[i]);
    free(scopes);
    return name ? spelled(name) : tbk_symbols_function(symbols, path, address);
}

struct symbol_text tbk_symbols_source(struct symbols *symbols, const char *path, uint64_t address,
                                      enum source_line which)
{
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = unit_around(module_of(symbols, path), address, &bias);
    struct search search = {address - bias, NULL, 0};
    if (unit && which == LINE_OF_FUNCTION)
        dwarf_getfuncs(unit, take_if_around, &search, 0);
    Dwarf_Line *line =
        unit && (!search.file || search.line == 0) ? dwarf_getsrc_die(unit, search.address) : NULL;
    if (line && dwarf_lineno(line, &search.line) == 0)
        search.file = dwarf_linesrc(line, NULL, NULL);
    struct symbol_text out = {""};
    if (search.file && search.line > 0)
        snprintf(out.text, sizeof out.text, "%s:%d", basename(search.file), search.line);
    return out;
}

void tbk_symbols_release(struct symbols *symbols)
{
    for (struct symbol_file *file; (file = symbols->files);) {
        symbols->files = file->next;
        dwfl_end(file->session);
        free(file);
    }
}
