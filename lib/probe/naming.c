#include "probe/naming.h"

#include <errno.h>
#include <pthread.h>

#include "private.h"
#include "probe/symbols.h"
#include "profile/buffer.h"
#include "profile/names.h"

struct named_code {
    struct code code;
    const char *function, *source;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct naming {
    struct symbols symbols;
    struct names texts;
    struct buffer all;
    struct index index;
} naming;

/* Another thread may have been in the middle of a change. A fork does not wait for files. */
static void forget_in_child(void)
{
    if (pthread_mutex_trylock(&lock) != 0)
        naming = (struct naming){0};
    pthread_mutex_init(&lock, NULL);
}

static void prepare(void)
{
    pthread_atfork(NULL, NULL, forget_in_child);
}

void tbk_naming_begin(void)
{
    static pthread_once_t prepared = PTHREAD_ONCE_INIT;
    pthread_once(&prepared, prepare);
    tbk_symbols_prepare();
    pthread_mutex_lock(&lock);
}

void tbk_naming_end(bool closes_files)
{
    if (closes_files)
        tbk_symbols_release(&naming.symbols);
    pthread_mutex_unlock(&lock);
}

static struct code in_its_module(struct code code)
{
    if (code.module != MODULE_ANY)
        return code;
    struct site site = {(uintptr_t)code.address, ""};
    return tbk_private_locate(&site) ? (struct code){site.address, tbk_probe_module(site.file)}
                                     : (struct code){0, MODULE_UNKNOWN};
}

static const char *path_of(struct code code)
{
    const char *path = tbk_probe_module_path(code.module);
    return path[0] != '\0' ? path : OWN_PROGRAM;
}

static const char *kept(const char *text)
{
    uint32_t index = tbk_names_add(&naming.texts, text);
    return index == NO_NAME ? NULL : naming.texts.texts[index];
}

static struct named_code *entry_of(struct code code)
{
    uint32_t hash = (uint32_t)(scatter(code.address ^ (uint64_t)code.module << 48) >> 32);
    struct named_code *all = (void *)naming.all.data;
    for (uint32_t probe = 0, at; (at = index_next(&naming.index, hash, &probe)) != NO_ITEM;)
        if (all[at].code.address == code.address && all[at].code.module == code.module)
            return &all[at];
    naming.all.failed = false;
    uint32_t count = (uint32_t)(naming.all.size / sizeof *all);
    struct named_code *entry = buffer_extend(&naming.all, sizeof *entry);
    if (entry)
        *entry = (struct named_code){code, NULL, NULL};
    return entry && tbk_index_add(&naming.index, hash, count) ? entry : NULL;
}

static const char *look_up_function(struct code code)
{
    if (code.module < FIRST_MODULE)
        return code.module == MODULE_DEEPER ? "(deeper)" : "(unknown code)";
    struct symbol_text name = tbk_symbols_function(&naming.symbols, path_of(code), code.address);
    const char *path = tbk_probe_module_path(code.module);
    if (name.text[0] == '\0')
        snprintf(name.text, sizeof name.text, "[%s]",
                 path[0] != '\0' ? basename(path) : program_invocation_short_name);
    return kept(name.text);
}

const char *tbk_naming_function(struct code code)
{
    struct named_code *entry = entry_of(code);
    if (entry && !entry->function)
        entry->function = look_up_function(in_its_module(code));
    return entry ? entry->function : NULL;
}

const char *tbk_naming_source(struct code code)
{
    struct named_code *entry = entry_of(code);
    if (entry && !entry->source) {
        code = in_its_module(code);
        entry->source = code.module < FIRST_MODULE
                            ? ""
                            : kept(tbk_symbols_source(&naming.symbols, path_of(code), code.address,
                                                      LINE_OF_FUNCTION)
                                       .text);
    }
    return entry ? entry->source : NULL;
}
