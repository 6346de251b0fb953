recorder_sources += lib/features/resources/counters.c lib/features/resources/counters.h \
  lib/features/resources/host.c lib/features/resources/host.h lib/features/resources/recorder.c \
  lib/features/resources/usage.c lib/features/resources/usage.h
viewer_sources += lib/features/resources/sheets.c lib/features/resources/sheets.h \
  lib/features/resources/view_hosts.c lib/features/resources/view_hosts.h \
  lib/features/resources/viewer.c
