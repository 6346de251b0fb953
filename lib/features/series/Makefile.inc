pkginclude_HEADERS += include/timebook/series.h
recorder_sources += lib/features/series/history.c lib/features/series/history.h \
  lib/features/series/recorder.c lib/features/series/samples.c lib/features/series/samples.h \
  lib/features/series/series.c lib/features/series/series.h lib/features/series/settings.c \
  lib/features/series/statistics.c
viewer_sources += lib/features/series/sheets.c lib/features/series/sheets.h \
  lib/features/series/view_plots.c lib/features/series/view_plots.h \
  lib/features/series/view_tables.c lib/features/series/view_tables.h lib/features/series/viewer.c
