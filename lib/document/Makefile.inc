viewer_sources += lib/document/any_sheet.c lib/document/document.c lib/document/document.h \
  lib/document/format.c lib/document/format.h lib/document/plot.h lib/document/rows.c \
  lib/document/sections.h lib/document/short_names.c lib/document/short_names.h \
  lib/document/text.c lib/document/text.h
