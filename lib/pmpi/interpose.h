/* Standing between the program and MPI.
 *
 * Each function is defined under both its names. Open MPI's Fortran layers call the PMPI_ name, and
 * reach it with C's arguments, so one wrapper serves all bindings. A call that passes through both
 * names, or that MPI makes inside another, is counted once, by the outermost. */
#ifndef TBK_PMPI_INTERPOSE_H
#define TBK_PMPI_INTERPOSE_H

#include <mpi.h>

#include "private.h"

#define EXPORTED __attribute__((visibility("default")))

#define WRAPPER(...)
#define FUNCTION(name) FUNCTION_##name,
enum function {
    FUNCTION_Init,
    FUNCTION_Init_thread,
    FUNCTION_Finalize,
#include "lib/pmpi/functions.inc"
    FUNCTIONS
};
#undef FUNCTION
#undef WRAPPER

extern const char *const tbk_function_names[FUNCTIONS];

typedef void any_function(void);

/* The definition that this library hides. It ends the process if there is none, as the loader
 * would have. */
any_function *tbk_next_function(const char *name);

static inline any_function *next_function(any_function **cache, const char *name)
{
    any_function *function = __atomic_load_n(cache, __ATOMIC_RELAXED);
    if (__builtin_expect(!function, 0)) {
        function = tbk_next_function(name);
        __atomic_store_n(cache, function, __ATOMIC_RELAXED);
    }
    return function;
}

#define NEXT(symbol)                                           \
    __extension__({                                            \
        static any_function *cache;                            \
        (__typeof__(&(symbol)))next_function(&cache, #symbol); \
    })

/* A program that calls a PMPI_ name itself means not to be seen. That does not hold for one that
 * starts MPI so: it has a Fortran layer or a tool linked in. */
extern struct unseen_code {
    uintptr_t start, size;
} tbk_unseen_code;

static inline bool is_unseen(const void *caller)
{
    return (uintptr_t)caller - tbk_unseen_code.start < tbk_unseen_code.size;
}

/* Whether the program's calls of this name come here. */
bool tbk_is_first_definition(const char *name);

/* Finds the program's own code. */
void tbk_find_unseen_code(void);

/* Ends the process, with a message, if it has loaded another MPI than this library's. */
void tbk_refuse_other_mpi(void);

#endif
