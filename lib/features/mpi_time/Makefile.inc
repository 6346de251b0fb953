recorder_sources += lib/features/mpi_time/accounts.h lib/features/mpi_time/caller.h \
  lib/features/mpi_time/calls.c lib/features/mpi_time/calls.h lib/features/mpi_time/driver.c \
  lib/features/mpi_time/driver.h lib/features/mpi_time/polls.c lib/features/mpi_time/polls.h \
  lib/features/mpi_time/private.h lib/features/mpi_time/recorder.c
viewer_sources += lib/features/mpi_time/sheets.c lib/features/mpi_time/sheets.h \
  lib/features/mpi_time/viewer.c
