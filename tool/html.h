/* A document as one self-contained page. The page itself is in tool/page; this writes its data. */
#ifndef TOOL_HTML_H
#define TOOL_HTML_H

#include "profile/profile.h"
#include "report/document.h"

enum { MAX_SERIES = 9, MAX_POINTS = 48 };

struct plot {
    const char *title, *x_label, *y_label;
    enum format format;
    bool logarithmic; /* the x axis always is */
    size_t series_count;
    struct series {
        const char *label;
        bool reference;
        size_t count;
        double x[MAX_POINTS], y[MAX_POINTS];
    } series[MAX_SERIES];
};

/* With a profile, the page also has its chart, flame graph, callers and heat map. */
void write_html(struct buffer *out, const struct document *document, const struct profile *profile,
                const struct plot *plots, size_t plot_count);

#endif
