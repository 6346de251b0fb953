recorder_sources += lib/record/resources/counters.c lib/record/resources/counters.h \
  lib/record/resources/host.c lib/record/resources/host.h lib/record/resources/losses.c lib/record/resources/losses.h \
  lib/record/resources/private.h lib/record/resources/recorder.c \
  lib/record/resources/usage.c lib/record/resources/usage.h
