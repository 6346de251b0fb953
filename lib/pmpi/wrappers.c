/* The wrappers of functions.table. */
#include "pmpi/bytes.h"
#include "pmpi/interpose.h"
#include "pmpi/persistent.h"

enum role { PLAIN, POST, COMPLETE, PERSIST, FORGET };

struct call {
    uint64_t start, bytes;
    enum function function;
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

/* Requests are tracked even while nothing is recorded, since they may be started later. */
#define BEFORE_FORGET \
    if (request)      \
        tbk_persistent_set(*request, 0);
#define BEFORE_PLAIN
#define BEFORE_POST
#define BEFORE_COMPLETE
#define BEFORE_PERSIST

#define AFTER_PERSIST(amount) tbk_persistent_set(*request, amount)
#define AFTER_PLAIN(amount) call.bytes = call.start == NO_CALL ? 0 : (amount)
#define AFTER_POST AFTER_PLAIN
#define AFTER_COMPLETE AFTER_PLAIN
#define AFTER_FORGET AFTER_PLAIN

#define DEFINE(name, symbol, role, parameters, arguments, amount, is_seen)                     \
    EXPORTED int symbol parameters                                                             \
    {                                                                                          \
        __typeof__(&(symbol)) real = NEXT(symbol);                                             \
        BEFORE_##role struct call call __attribute__((cleanup(end_call))) = {                  \
            (is_seen) ? tbk_private_call_begin(FUNCTION_##name) : NO_CALL, 0, FUNCTION_##name, \
            role};                                                                             \
        int code = real arguments;                                                             \
        if (code == MPI_SUCCESS)                                                               \
            AFTER_##role(amount);                                                              \
        return code;                                                                           \
    }

#define FUNCTION(name)
#define WRAPPER(name, symbol, role, parameters, arguments, amount)        \
    DEFINE(name, MPI_##symbol, role, parameters, arguments, amount, true) \
    DEFINE(name, PMPI_##symbol, role, parameters, arguments, amount,      \
           !is_unseen(__builtin_return_address(0)))

#include "lib/pmpi/functions.inc"
