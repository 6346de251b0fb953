/* A child would inherit the loader's lock from a search for a site, and wait for it for ever. */
#ifndef TBK_RECORD_SITE_H
#define TBK_RECORD_SITE_H

#include <stdbool.h>

/* Before a fork. It waits only briefly, since a search may itself be waiting for this thread.
 * Gives whether searches are paused. */
bool tbk_sites_pause(void);
void tbk_sites_resume(void);
void tbk_sites_resume_in_child(void);

#endif
