recorder_sources += lib/features/trace/alignment.c lib/features/trace/alignment.h \
  lib/features/trace/events.c lib/features/trace/events.h lib/features/trace/files.c \
  lib/features/trace/files.h lib/features/trace/head.c lib/features/trace/head.h \
  lib/features/trace/private.h lib/features/trace/recorder.c lib/features/trace/settings.c \
  lib/features/trace/settings.h lib/features/trace/store.c lib/features/trace/store.h \
  lib/features/trace/track.c lib/features/trace/track.h
viewer_sources += lib/features/trace/format.h lib/features/trace/sheets.c \
  lib/features/trace/sheets.h lib/features/trace/viewer.c
