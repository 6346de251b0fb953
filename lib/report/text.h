/* A document as text for a terminal or a log, 100 columns wide. */
#ifndef TBK_REPORT_TEXT_H
#define TBK_REPORT_TEXT_H

#include "report/document.h"

void tbk_text_render(struct buffer *out, const struct document *document, bool colour);

#endif
