/* Taking a probe. */
#ifndef TBK_PROBE_HANDLER_H
#define TBK_PROBE_HANDLER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A depth of 1 takes only leaves. It takes none until it is switched on. */
void tbk_handler_install(uint64_t nanoseconds, size_t depth);
void tbk_handler_switch(bool is_on);

/* It is gone if the program has put a handler of its own in its place. If that has only reset the
 * signal, this puts it back. */
enum handler_state { HANDLER_IN_PLACE, HANDLER_PUT_BACK, HANDLER_GONE };
enum handler_state tbk_handler_check(void);

/* Restores the earlier handler. If it waits, no probe is added afterwards. */
void tbk_handler_remove(bool waits);

/* Ever. */
uint64_t tbk_handler_lost(void);

#endif
