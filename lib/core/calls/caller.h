/* A stack's MPI calls: the one that it is in, and the charges that they become. */
#ifndef TBK_CALLS_CALLER_H
#define TBK_CALLS_CALLER_H

#include "core/calls/private.h"
#include "core/ledger/ledger.h"

/* Written under LOCK_BOOK. The first may be read atomically without it. */
extern struct mpi_process {
    enum mpi_watch watch;
    const char *const *functions;
} tbk_mpi_process;

/* What a stack is in. For a wrapped call, it is IN_FIRST_FUNCTION plus the call's id. */
enum { IN_NO_CALL, IN_UNTIMED_POLL, IN_OWN_CALL, IN_FIRST_FUNCTION };

/* For timebook's own collectives. No wrapped function has so high a number. */
#define OWN_FUNCTION 0xffffU

/* The sums of a call's charge. Its least figure is the ticks of the fastest call. A call is long if
 * it took more than a transfer should. */
enum { CHARGED_CALLS, CHARGED_TICKS, CHARGED_BYTES, CHARGED_LONG_CALLS, CHARGED_LONG_TICKS };

/* See polls.h. */
struct polling {
    uintptr_t key;             /* from poll_key, if it tells this site from all others; or 0 */
    uint64_t checked_at;       /* the journal's time when the charge was last found in its place */
    uint32_t planned, to_skip; /* untimed polls after the last timed one, and those still to come */
    uint32_t uncharged_from;   /* `to_skip`, when all skipped polls were last in their charge */
    call_id id;
    uint32_t charge;      /* the place of that charge among the waiting */
    uint32_t kind, depth; /* of that charge */
    uint32_t in_vain;     /* polls in a row that found nothing, up to a limit */
    uint64_t ticks_each;  /* the estimate for an untimed poll */
    uint64_t period;      /* ticks from one poll to the next */
    uint64_t timed_at;
};

enum { POLLING_SITES = 4 };

/* What each call needs comes first, so that it takes few cache lines. */
struct caller {
    struct attachment attachment;
    /* The call that the owner is in. It ends in the same write that charges it. */
    uint32_t call;
    uint64_t call_began;
    uint64_t short_call;     /* ticks: no call up to this is long */
    uint64_t read_cost;      /* of the clock, in ticks */
    uint64_t in_vain_until;  /* the end of the last timed poll, if it found nothing; else 0 */
    uint64_t ticks_in_calls; /* since the last reset */
    /* By depth: the ticks of calls, for take_ticks_in_calls. */
    uint64_t ticks_at[TBK_MAX_DEPTH + 1];
    uint64_t untimed;       /* polls so far */
    uint64_t unexplained;   /* ticks that may have lain in untimed polls, or between them */
    uint64_t between_polls; /* ticks between close polls that found nothing */
    uint64_t weighed_calls, weighed_ticks;  /* a sample of calls, and what their wrappers took */
    struct polling pollings[POLLING_SITES]; /* a loop may poll in several places */
};

/* NULL before the stack's first call. */
ALWAYS_INLINE struct caller *caller_of(const struct ledger *ledger)
{
    return ledger_attachment(ledger, FEATURE_CALLS);
}

/* More time in calls, for the innermost frame. Ticks wrap, so this can also take time back. */
ALWAYS_INLINE void caller_add_ticks(struct caller *caller, const struct ledger *ledger,
                                    uint64_t ticks)
{
    SHARED_ADD(caller->ticks_at[ledger->journal.depth], ticks);
    SHARED_ADD(caller->ticks_in_calls, ticks);
}

/* For the one watcher that wants each frame's time in calls, as the frame closes. */
ALWAYS_INLINE uint64_t take_ticks_in_calls(struct ledger *ledger, uint32_t depth)
{
    struct caller *caller = caller_of(ledger);
    if (!caller)
        return 0;
    uint64_t ticks = caller->ticks_at[depth];
    SHARED_SET(caller->ticks_at[depth], 0);
    return ticks;
}

/* Gives what was taken to another open frame. */
static inline void give_ticks_in_calls(struct ledger *ledger, uint32_t depth, uint64_t ticks)
{
    if (caller_of(ledger))
        SHARED_ADD(caller_of(ledger)->ticks_at[depth], ticks);
}

/* Calls are kept by function, by site, and by class of size, which is the size's number of bits. */
enum { SIZE_CLASS_BITS = 7 };

ALWAYS_INLINE struct charge_key call_key(call_id id, uint64_t size)
{
    uint32_t size_class = size == 0 ? 0 : 64U - (uint32_t)__builtin_clzll(size);
    return (struct charge_key){
        charge_kind(FEATURE_CALLS, call_function(id) << SIZE_CLASS_BITS | size_class),
        call_site(id)};
}

static inline uint32_t charged_function(const struct charge *charge)
{
    return charge_id(charge) >> SIZE_CLASS_BITS;
}

static inline uint64_t least_charged_size(const struct charge *charge)
{
    uint32_t size_class = charge_id(charge) % (1U << SIZE_CLASS_BITS);
    return size_class == 0 ? 0 : UINT64_C(1) << (size_class - 1);
}

/* A call by a PMPI_ name goes by its MPI_ name. */
static inline const char *function_name(uint32_t function)
{
    const char *name = SHARED_GET(tbk_mpi_process.functions)[function];
    return name + (name[0] == 'P');
}

/* Whether the call is among the program's, and not timebook's own or one by a PMPI_ name. */
static inline bool is_listed(const struct charge *charge)
{
    uint32_t function = charged_function(charge);
    return function != OWN_FUNCTION && tbk_mpi_process.functions[function][0] != 'P';
}

#endif
