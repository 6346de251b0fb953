recorder_sources += lib/features/mpi_time/accounts.h lib/features/mpi_time/caller.h \
  lib/features/mpi_time/calls.c lib/features/mpi_time/calls.h lib/features/mpi_time/driver.c \
  lib/features/mpi_time/driver.h lib/features/mpi_time/polls.c lib/features/mpi_time/polls.h \
  lib/features/mpi_time/private.h lib/features/mpi_time/recorder.c
viewer_sources += lib/features/mpi_time/classes.c lib/features/mpi_time/classes.h \
  lib/features/mpi_time/sheets.c lib/features/mpi_time/sheets.h lib/features/mpi_time/viewer.c

EXTRA_DIST += lib/features/mpi_time/classes.awk lib/features/mpi_time/functions.table
BUILT_SOURCES += lib/features/mpi_time/classes.inc
CLEANFILES += lib/features/mpi_time/classes.inc
$(lib_libprofile_la_OBJECTS): lib/features/mpi_time/classes.inc
lib/features/mpi_time/classes.inc: lib/features/mpi_time/classes.awk lib/features/mpi_time/functions.table
	$(AM_V_GEN)$(MKDIR_P) lib/features/mpi_time && \
	  $(AWK) -f $(srcdir)/lib/features/mpi_time/classes.awk \
	    $(srcdir)/lib/features/mpi_time/functions.table >$@.tmp && \
	  LC_ALL=C sort -o $@.tmp $@.tmp && mv $@.tmp $@
