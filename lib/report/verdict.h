/* The verdict: what costs most in a run, as far as its figures show. docs/work-and-waiting.md gives
 * the method. */
#ifndef TBK_REPORT_VERDICT_H
#define TBK_REPORT_VERDICT_H

#include "document/document.h"
#include "profile/profile.h"

enum { MAX_FINDINGS = 3 };

struct verdict {
    size_t count; /* 0 for a healthy run */
    struct finding {
        double seconds; /* at stake, per rank */
        const char *sentence;
    } findings[MAX_FINDINGS]; /* largest first */
};

/* The sentences live as long as the document. */
struct verdict tbk_verdict(struct document *document, const struct profile *profile);

/* All of them as one text, or that nothing stands out. */
const char *tbk_verdict_text(struct document *document, const struct verdict *verdict);

#endif
