recorder_sources += lib/features/traffic/private.h lib/features/traffic/recorder.c \
  lib/features/traffic/sent.c lib/features/traffic/sent.h
viewer_sources += lib/features/traffic/sheets.c lib/features/traffic/sheets.h \
  lib/features/traffic/viewer.c
