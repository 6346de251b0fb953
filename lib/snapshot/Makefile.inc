recorder_sources += lib/snapshot/core_rows.c lib/snapshot/core_rows.h lib/snapshot/labels.c \
  lib/snapshot/labels.h lib/snapshot/latest.c lib/snapshot/latest.h lib/snapshot/ledger_sum.c \
  lib/snapshot/ledger_sum.h lib/snapshot/read.c lib/snapshot/read_thread.c \
  lib/snapshot/read_thread.h lib/snapshot/snapshot.c lib/snapshot/snapshot.h \
  lib/snapshot/stack_copy.c lib/snapshot/stack_copy.h lib/snapshot/thread_end.c \
  lib/snapshot/timing_cost.c lib/snapshot/timing_cost.h
