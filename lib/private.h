/* What libtimebook gives its optional libraries. It is not installed, and no promise covers it:
 * the libraries of one release belong together. */
#ifndef TBK_PRIVATE_H
#define TBK_PRIVATE_H

#include <limits.h>
#include <stdbool.h>
#include <timebook/books.h>

/* Whether TIMEBOOK_OFF is set. */
TBK_API bool tbk_private_is_off(void);

/* ---- For libtimebook-pmpi ---- */

/* How far the program's MPI calls are seen. */
enum mpi_watch { MPI_UNWATCHED, MPI_WATCHED, MPI_BYPASSED };

/* From here on, profiles split self time into work and MPI. The names are by function, and static.
 * The time of a name that starts with PMPI_ counts in the split, but its calls are not listed. */
TBK_API void tbk_private_watch_mpi(const char *const *function_names, enum mpi_watch watch);

/* Begins a call on this thread, and gives the time for its end. Gives NO_CALL, and needs no end, if
 * nothing is being recorded, or the thread is inside such a call or a collective of timebook's. */
#define NO_CALL UINT64_MAX
TBK_API uint64_t tbk_private_call_begin(uint32_t function);

/* Charges the call to the open frame. `size` is what it may have had to move; for a wait, that is
 * more than its bytes. */
TBK_API void tbk_private_call_end(uint64_t start, uint32_t function, uint64_t bytes, uint64_t size);

/* Times a program that may never ask for it. If it does, its own start begins the books anew. */
TBK_API void tbk_private_start_unasked(void);
TBK_API bool tbk_private_is_timing_unasked(void);

/* Halts or resumes that timing. It does nothing once the program has asked for timing itself. */
TBK_API void tbk_private_halt_unasked(bool halts);

/* Lets profiles tell whether this thread, which began the books unasked, only waits for others. */
TBK_API void tbk_private_watch_first_thread(void);

/* Follows TIMEBOOK_CHECKPOINT, once timing has begun. An unasked start does not. */
TBK_API void tbk_private_begin_checkpoints(void);

/* ---- For libtimebook-probe ---- */

#define MAX_PROBE_NODES (1U << 18)

/* Adds the sheets of probes to a profile of the default book. `totals` may have the sheet of
 * charged leaves. No lock is held. */
struct profile;
typedef void probe_sheets(struct profile *profile, const struct profile *totals);

struct probe_hooks {
    probe_sheets *add_sheets;
    void (*clear)(void); /* at a reset of the default book, under its lock */
};

TBK_API void tbk_private_watch_probes(const struct probe_hooks *hooks);

/* The default book as it stands, with other sheets of probes than the hooks'. NULL without memory.
 */
TBK_API struct profile *tbk_private_snapshot(probe_sheets *add_sheets);

/* Books a probe to the frame that is open. It is safe in a signal handler. A leaf's number is from
 * 1 and below MAX_PROBE_NODES. Nothing happens before timing has begun, or without memory. */
TBK_API void tbk_private_charge_probe(uint32_t leaf, uint64_t nanoseconds);

/* An account that the program cannot find by name or in the list, and that takes no name from it.
 * TBK_NONE if there is no room. */
TBK_API tbk_account tbk_private_unlisted_account(const char *name);

/* tbk_start_as or tbk_stop, in one book that is kept from being destroyed. It must not be called
 * while the library is calling back into the program. */
TBK_API void tbk_private_function_frame(tbk_book *book, tbk_account account, bool opens);
TBK_API void tbk_private_keep_book(tbk_book *book);
TBK_API bool tbk_private_is_calling_back(void);

/* Turns an address in the process into one in its file, whose name is empty for the program. False
 * if it is in none. */
struct site {
    uintptr_t address;
    char file[PATH_MAX];
};
TBK_API bool tbk_private_locate(struct site *site);

/* A path that leads to the program's file. */
TBK_API const char *tbk_private_own_program(void);

/* A thread of the library's own, which gets no signals and keeps no process alive. It takes a step
 * at once, the next after the nanoseconds that each gives, and a last one as it ends. NULL on
 * failure, with errno set. */
typedef uint64_t helper_step(bool is_last);
TBK_API struct helper *tbk_private_helper_start(const char *name, helper_step *step);

/* Waits for its last step; with 0 seconds, however long that takes. It does nothing in a child. */
TBK_API void tbk_private_helper_stop(struct helper *helper, unsigned most_seconds);

#endif
