/* A document as text for a terminal or a log, 100 columns wide. */
#ifndef TBK_DOCUMENT_TEXT_H
#define TBK_DOCUMENT_TEXT_H

#include "document/document.h"

void tbk_text_render(struct buffer *out, const struct document *document, bool colour);

#endif
