/* The outcome of the latest collect, and the calls that print, save and query it. */
#ifndef TBK_RESULTS_RESULTS_H
#define TBK_RESULTS_RESULTS_H

#include <timebook.h>

#include "profile/buffer.h"
#include "profile/profile.h"

/* Keeps a collect's outcome: its error; or the profile, which is NULL on ranks other than 0. */
void tbk_results_keep(int status, struct profile *profile);

/* The profile that queries use, to be released; or NULL and an error. */
int tbk_results_latest(struct profile **profile);

/* The error of a query, if its arguments are bad. */
int tbk_results_check_query(tbk_account account, tbk_figure figure, const tbk_spread *out);

/* An account's figure and the ranks that used it; all zero if none did. */
void tbk_results_query(const struct profile *profile, tbk_account account, tbk_figure figure,
                       struct spread *spread, double *ranks);

tbk_spread tbk_results_spread(const struct spread *spread, double ranks);

/* Writes the report to the stream, or without one the file to the path. */
int tbk_results_write(const struct profile *profile, FILE *stream, const char *path);

/* The report of this process's own books, as the rank at this place. */
int tbk_results_local_text(struct buffer *out, int rank, int size);

/* In place of a report over ranks that MPI could not make: on rank 0, a warning and its own books.
 */
void tbk_results_print_uncollected(FILE *out);

#endif
