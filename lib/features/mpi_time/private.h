/* For libtimebook-pmpi. Like all names with tbk_private_, these are no part of the interface. */
#ifndef TBK_MPI_TIME_PRIVATE_H
#define TBK_MPI_TIME_PRIVATE_H

#include <stdbool.h>
#include <timebook.h>

/* How far the program's MPI calls are seen. */
enum mpi_watch { MPI_UNWATCHED, MPI_WATCHED, MPI_BYPASSED };

/* From here on, profiles split self time into work and MPI. The names are by function, and static.
 * The time of a name that starts with PMPI_ counts in the split, but its calls are not listed. */
TBK_API void tbk_private_watch_mpi(const char *const *function_names, enum mpi_watch watch);

/* Begins a call on this thread, and returns the time for its end. Returns NO_CALL, and needs no
 * end, if nothing is being recorded, or the thread is inside such a call or a collective of
 * timebook's. */
#define NO_CALL UINT64_MAX
TBK_API uint64_t tbk_private_call_begin(uint32_t function);

/* Charges the call to the open frame. `size` is what it may have had to move; for a wait, that is
 * more than its bytes. */
TBK_API void tbk_private_call_end(uint64_t start, uint32_t function, uint64_t bytes, uint64_t size);

/* Lets profiles tell whether this thread, which began the books unasked, only waits for others. */
TBK_API void tbk_private_watch_first_thread(void);

#endif
