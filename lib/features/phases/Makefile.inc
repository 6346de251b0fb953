pkginclude_HEADERS += include/timebook/phases.h
recorder_sources += lib/features/phases/calls.c lib/features/phases/calls.h \
  lib/features/phases/recorder.c
viewer_sources += lib/features/phases/sheets.c lib/features/phases/sheets.h \
  lib/features/phases/viewer.c
