/* What only the core asks of the library's own threads. The rest is in private.h. */
#ifndef TBK_RECORD_HELPER_H
#define TBK_RECORD_HELPER_H

#include "private.h"

/* Whether the helper is this process's, and not the calling thread. It may be NULL. */
bool tbk_helper_is_beside(const struct helper *helper);

/* tbk_private_helper_stop for the end of a process: it is safe in a signal handler, and frees
 * nothing. It also gives up once the helper has stood still for a second, unless the flag says that
 * it is waiting for a file. Gives whether the last step was taken. */
bool tbk_helper_finish(struct helper *helper, unsigned most_seconds, const bool *awaits_file);

#endif
