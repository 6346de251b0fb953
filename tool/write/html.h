/* A document as one self-contained page. The page itself is in tool/page; this writes its data. */
#ifndef TOOL_WRITE_HTML_H
#define TOOL_WRITE_HTML_H

#include "document/document.h"
#include "document/plot.h"
#include "profile/profile.h"

/* With a profile, the page also has its chart, flame graph, callers and heat map. */
void write_html(struct buffer *out, const struct document *document, const struct profile *profile,
                const struct plot *plots, size_t plot_count);

#endif
