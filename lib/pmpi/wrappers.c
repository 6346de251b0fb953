/* The wrappers of functions.table. */
#include "pmpi/bytes.h"
#include "pmpi/life.h"
#include "pmpi/persistent.h"

enum role { PLAIN, POST, COMPLETE, PERSIST };

struct call {
    uint64_t start, bytes;
    uint32_t function;
    enum role role;
};

/* What this thread has posted since it last completed anything, or else before that. It is the size
 * by which a wait is told from a transfer. */
static _Thread_local struct {
    uint64_t bytes;
    bool completing;
} posted __attribute__((tls_model("initial-exec")));

/* A cleanup, so that an error handler's exception ends the call too. */
static inline __attribute__((always_inline)) void end_call(const struct call *call)
{
    if (call->start == NO_CALL)
        return;
    if (call->role == POST) {
        posted.bytes = (posted.completing ? 0 : posted.bytes) + call->bytes;
        posted.completing = false;
    } else if (call->role == COMPLETE) {
        posted.completing = true;
    }
    tbk_private_call_end(call->start, call->function, call->bytes,
                         call->role == COMPLETE ? posted.bytes : call->bytes);
}

/* The first call of a function. */
static void *find_wrapped(const char *name)
{
    tbk_note_mpi_in_use();
    return tbk_next_symbol(name);
}

/* For the table's last column. Requests are tracked even while nothing is recorded, since they may
 * be started later. */
#define FORGET(request) \
    if (request)        \
    tbk_persistent_set(*(request), 0)
#define TAKE(count, requests)                                                  \
    struct started started __attribute__((cleanup(tbk_persistent_put_back))) = \
        tbk_persistent_take(count, requests)

#define AFTER_PERSIST(amount) tbk_persistent_set(*request, amount)
#define AFTER_PLAIN(amount) call.bytes = call.start == NO_CALL ? 0 : (amount)
#define AFTER_POST AFTER_PLAIN
#define AFTER_COMPLETE AFTER_PLAIN

/* The C name is not the symbol's, because MPIs differ in which parameters they declare const. */
#define DEFINE(symbol, number, role, parameters, arguments, amount, before)                      \
    EXPORTED int wrapped_##symbol parameters __asm__(#symbol);                                   \
    int wrapped_##symbol parameters                                                              \
    {                                                                                            \
        __typeof__(&(symbol)) real = LATE_FUNCTION(find_wrapped, symbol);                        \
        before;                                                                                  \
        uint32_t function = number;                                                              \
        struct call call __attribute__((cleanup(end_call))) = {tbk_private_call_begin(function), \
                                                               0, function, role};               \
        int code = real arguments;                                                               \
        if (code == MPI_SUCCESS)                                                                 \
            AFTER_##role(amount);                                                                \
        return code;                                                                             \
    }

#define FUNCTION(name)
#define WRAPPER(name, symbol, ...)                                                             \
    DEFINE(MPI_##symbol, FUNCTION_##name, __VA_ARGS__)                                         \
    DEFINE(PMPI_##symbol, function_by_pmpi_name(FUNCTION_##name, __builtin_return_address(0)), \
           __VA_ARGS__)

#include "lib/pmpi/functions.inc"
