libtimebook_la_SOURCES += \
  lib/record/accounts.c lib/record/accounts.h lib/record/book.c lib/record/book.h \
  lib/record/book_lock.c lib/record/book_lock.h lib/record/books.c lib/record/busy.h \
  lib/record/calls.c lib/record/calls.h lib/record/charges.c lib/record/charges.h \
  lib/record/checkpoints.c lib/record/checkpoints.h lib/record/clock.c lib/record/clock.h \
  lib/record/coroutines.c lib/record/counter.h lib/record/details.c lib/record/details.h \
  lib/record/details_snapshot.c lib/record/details_snapshot.h lib/record/frames.c \
  lib/record/frames.h lib/record/function_frames.c lib/record/growth.c lib/record/growth.h \
  lib/record/guard.c lib/record/helper.c lib/record/helper.h lib/record/history.c \
  lib/record/history.h lib/record/hot.c lib/record/labels.c lib/record/labels.h lib/record/lanes.c \
  lib/record/lanes.h lib/record/leaving.c lib/record/leaving.h lib/record/ledger.c \
  lib/record/ledger.h lib/record/locks.c lib/record/locks.h lib/record/meters.c \
  lib/record/meters.h lib/record/misuse.c lib/record/misuse.h lib/record/mpi_snapshot.c \
  lib/record/mpi_snapshot.h lib/record/notes.c lib/record/notes.h lib/record/open_frames.c \
  lib/record/open_frames.h lib/record/parcels.c lib/record/parcels.h lib/record/phases.c \
  lib/record/plain.h lib/record/probes.c lib/record/probes.h lib/record/read.c \
  lib/record/read_lane.c lib/record/read_lane.h lib/record/run_queue.c lib/record/run_queue.h \
  lib/record/samples.c lib/record/samples.h lib/record/series.c lib/record/series.h \
  lib/record/series_settings.c lib/record/series_snapshot.c lib/record/series_snapshot.h \
  lib/record/settled.c lib/record/settled.h lib/record/site.c lib/record/site.h \
  lib/record/snapshot.c lib/record/snapshot.h lib/record/stack.c lib/record/stack.h \
  lib/record/switch.c lib/record/switch.h lib/record/system_meters.c lib/record/system_meters.h \
  lib/record/timeline.h lib/record/tree.c lib/record/tree.h lib/record/world.c lib/record/world.h
