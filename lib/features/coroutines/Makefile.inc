pkginclude_HEADERS += include/timebook/coroutines.h
recorder_sources += lib/features/coroutines/migrated_frames.c \
  lib/features/coroutines/migrated_frames.h lib/features/coroutines/recorder.c \
  lib/features/coroutines/state.h
