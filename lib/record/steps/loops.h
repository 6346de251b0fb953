/* All loops of a stack: those that the program or its user chose, the slices of time, and the
 * candidates. A candidate is an account near the top of the tree, or a calling context of MPI.
 * Which one is the program's loop is decided only in a snapshot. */
#ifndef TBK_STEPS_LOOPS_H
#define TBK_STEPS_LOOPS_H

#include "record/steps/contexts.h"
#include "record/steps/loop.h"

enum { MOST_LOOPS = 256, DEEPEST_CANDIDATE = 4 };

/* The end of a context's step, in a stack that had no accounts, so that a moment says it all.
 * Booking one touches a dozen cache lines, which the program's work has pushed out since the last.
 * So they are noted in a row, and booked together. */
struct noted_end {
    struct moment moment;
    int64_t resident;
    uint32_t context;
    bool has_set_up;
};

enum { ENOUGH_NOTED_ENDS = 512, MOST_NOTED_ENDS = 4 * ENOUGH_NOTED_ENDS };

/* All zeros is empty. It needs the stack's lock, except as `contexts` says. */
struct loops {
    struct contexts contexts;
    uint32_t noted_count;
    uint32_t count, made;
    struct loop *all[MOST_LOOPS];
    uint64_t recent_ends, recent_since;
    uint64_t last_end; /* of any step but a slice */
    bool failed;
    struct noted_end noted[MOST_NOTED_ENDS];
};

/* Both give NULL if there is no such loop. */
struct loop *tbk_loops_find(const struct loops *loops, enum step_source source, uint32_t id);
struct loop *tbk_loop_of_context(const struct loops *loops, uint32_t context);

struct step_end {
    enum step_source source;
    uint32_t id, depth;
};

/* These two take columns that are up to date. The first makes the loop if need be. The second
 * ends a step of each watched context that the last call has visited. */
void tbk_loops_end_step(struct loops *loops, struct columns *columns, const struct ledger *ledger,
                        struct step_end end);
void tbk_loops_see_visits(struct loops *loops, struct columns *columns, const struct ledger *ledger,
                          struct moment now);

/* The hot path, in place of the second, for a stack that has had no accounts. False if there is
 * more to do than to note the ends. Then it has done nothing. */
bool tbk_loops_try_note_visits(struct loops *loops, struct moment now, int64_t resident);
void tbk_loops_book_noted(struct loops *loops, struct columns *columns,
                          const struct ledger *ledger);

/* See tbk_contexts_prune. The numbers of all contexts change. */
void tbk_loops_prune_contexts(struct loops *loops, struct columns *columns,
                              const struct ledger *ledger);

void tbk_loops_move_column(struct loops *loops, uint32_t from, uint32_t to, uint64_t since);

void tbk_loops_drop_candidates(struct loops *loops, struct columns *columns);
void tbk_loops_drop_contexts(struct loops *loops);

/* Into zeros. It leaves out the candidates that have hardly repeated. False without memory. */
bool tbk_loops_clone(struct loops *copy, const struct loops *loops);

void tbk_loops_clear(struct loops *loops);

#endif
