/* Timing the calls that become charges; see private.h. */
#ifndef TBK_RECORD_CALLS_H
#define TBK_RECORD_CALLS_H

#include <stdbool.h>

/* Around timebook's own MPI calls, which are not the program's. The second takes what the first
 * gave. */
bool tbk_calls_mute(void);
void tbk_calls_unmute(bool was_muted);

#endif
