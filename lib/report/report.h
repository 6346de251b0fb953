/* The report: what a profile says, as a document. */
#ifndef TBK_REPORT_REPORT_H
#define TBK_REPORT_REPORT_H

#include "profile/core_sheets.h"
#include "report/document.h"

enum sort { SORT_SELF, SORT_INCLUSIVE, SORT_MAX, SORT_IMBALANCE, SORT_CALLS, SORT_NAME, SORTS };

/* All zeros is the report that a run prints. */
struct view {
    enum sort sort;
    const char *filter; /* a part of the names to show; A to Z in either case */
    const char *root;   /* the account that the profile was narrowed to, if it was */
    uint32_t depth;     /* of the call tree; 0 for all of it */
    bool unfold;
    bool all_columns;
};

void tbk_report_build(struct document *document, const struct profile *profile,
                      const struct view *view);

/* Such as "heat, 4 ranks on 2 hosts, 12.40 s". */
const char *tbk_report_title(struct document *document, const struct profile *profile);

/* A row's keys as one text. */
const char *tbk_report_row_label(struct document *document, const struct profile *profile,
                                 const struct sheet *sheet, uint32_t row);

/* Builds and renders it. */
void tbk_report_text(struct buffer *out, const struct profile *profile, const struct view *view,
                     bool colour);

/* The same for the probes alone, of one rank. */
void tbk_report_probes_text(struct buffer *out, const struct profile *profile);

/* tbk_family_of, with siblings in falling order of a spread's sum. */
struct family *tbk_report_hottest_first(const struct profile *profile, const struct sheet *sheet,
                                        int column);

#endif
