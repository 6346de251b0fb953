/* Files that people take for a profile. */
#ifndef TOOL_READ_FOREIGN_H
#define TOOL_READ_FOREIGN_H

#include "read/fields.h"

/* For a text that is not JSON. If it is of a known kind, complains with what to do about it. */
void complain_of_foreign_file(const struct place_in_file *top, const char *text, size_t size);

#endif
