/* The names of this process's code. Each is looked up once. */
#ifndef TBK_PROBE_NAMING_H
#define TBK_PROBE_NAMING_H

#include "probe/tree.h"

/* The texts that the two calls in between give stay valid for good. They are NULL without memory.
 * Ending closes the files, if asked to. */
void tbk_naming_begin(void);
const char *tbk_naming_function(struct code code);
const char *tbk_naming_source(struct code code);
void tbk_naming_end(bool closes_files);

#endif
