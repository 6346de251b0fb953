pkginclude_HEADERS += include/timebook/meters.h
recorder_sources += lib/features/meters/counter_module.h lib/features/meters/counts.c \
  lib/features/meters/counts.h lib/features/meters/events.c lib/features/meters/events.h \
  lib/features/meters/lending.c lib/features/meters/lending.h lib/features/meters/meters.c \
  lib/features/meters/meters.h lib/features/meters/process_usage.c \
  lib/features/meters/process_usage.h lib/features/meters/read.c lib/features/meters/recorder.c \
  lib/features/meters/settings.c lib/features/meters/settings.h \
  lib/features/meters/system_meters.c lib/features/meters/system_meters.h
viewer_sources += lib/features/meters/sheets.c lib/features/meters/sheets.h \
  lib/features/meters/viewer.c
