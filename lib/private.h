/* What libtimebook gives its optional libraries. It is not installed, and no promise covers it:
 * the libraries of one release belong together. */
#ifndef TBK_PRIVATE_H
#define TBK_PRIVATE_H

#include <stdbool.h>
#include <timebook.h>

/* How far the program's MPI calls are seen. */
enum mpi_watch { MPI_UNWATCHED, MPI_WATCHED, MPI_BYPASSED };

/* From here on, profiles split self time into work and MPI. The names are by function, and static.
 */
TBK_API void tbk_private_watch_mpi(const char *const *function_names, enum mpi_watch watch);

/* Begins a call on this thread, and gives the time for its end. Gives NO_CALL, and needs no end, if
 * nothing is being recorded, or the thread is inside such a call or a collective of timebook's. */
#define NO_CALL UINT64_MAX
TBK_API uint64_t tbk_private_call_begin(void);

/* Charges the call to the open frame. `size` is what it may have had to move; for a wait, that is
 * more than its bytes. */
TBK_API void tbk_private_call_end(uint64_t start, uint32_t function, uint64_t bytes, uint64_t size);

/* Times a program that may never ask for it. If it does, its own start begins the books anew. */
TBK_API void tbk_private_start_unasked(void);

/* Collects over MPI_COMM_WORLD, or takes the own books; writes the report, and the file unless the
 * path is NULL. Failures are told on the stream. The program's collected profile is left alone. */
TBK_API void tbk_private_report(bool over_world, FILE *out, const char *path);

#endif
