viewer_sources += lib/os/environment.c lib/os/environment.h
recorder_sources += lib/os/busy.h lib/os/clock.c lib/os/clock.h lib/os/counter.h lib/os/guard.c \
  lib/os/helper.c lib/os/helper.h lib/os/job_identity.c lib/os/job_identity.h lib/os/leaving.c \
  lib/os/leaving.h lib/os/locks.c lib/os/locks.h lib/os/run_queue.c lib/os/run_queue.h \
  lib/os/site.c lib/os/site.h
