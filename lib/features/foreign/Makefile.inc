recorder_sources += lib/features/foreign/labels.c lib/features/foreign/labels.h \
  lib/features/foreign/notes.c \
  lib/features/foreign/notes.h lib/features/foreign/private.h lib/features/foreign/ranges.c \
  lib/features/foreign/ranges.h lib/features/foreign/recorder.c lib/features/foreign/regions.c \
  lib/features/foreign/regions.h
viewer_sources += lib/features/foreign/sheets.c lib/features/foreign/sheets.h \
  lib/features/foreign/viewer.c
