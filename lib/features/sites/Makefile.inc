recorder_sources += lib/features/sites/names.c lib/features/sites/names.h \
  lib/features/sites/private.h lib/features/sites/recorder.c
viewer_sources += lib/features/sites/sheets.c lib/features/sites/sheets.h \
  lib/features/sites/viewer.c
