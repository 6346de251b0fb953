recorder_sources += lib/features/waits/private.h lib/features/waits/recent_stack.c \
  lib/features/waits/recent_stack.h lib/features/waits/recorder.c lib/features/waits/snapshot.h
viewer_sources += lib/features/waits/operation.h lib/features/waits/sheets.c \
  lib/features/waits/sheets.h lib/features/waits/viewer.c
