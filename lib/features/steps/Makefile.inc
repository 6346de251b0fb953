pkginclude_HEADERS += include/timebook/steps.h
recorder_sources += lib/features/steps/columns.c lib/features/steps/columns.h \
  lib/features/steps/export.c lib/features/steps/export.h lib/features/steps/loop.c \
  lib/features/steps/loop.h lib/features/steps/loops.c lib/features/steps/loops.h \
  lib/features/steps/recorder.c lib/features/steps/tracker.c lib/features/steps/tracker.h
viewer_sources += lib/features/steps/sheets.c lib/features/steps/sheets.h \
  lib/features/steps/view_agreement.c lib/features/steps/view_agreement.h \
  lib/features/steps/view_figures.c lib/features/steps/view_figures.h \
  lib/features/steps/view_plots.c lib/features/steps/view_plots.h \
  lib/features/steps/view_reading.c lib/features/steps/view_reading.h \
  lib/features/steps/view_table.c lib/features/steps/view_table.h \
  lib/features/steps/view_writing.c lib/features/steps/view_writing.h lib/features/steps/viewer.c
