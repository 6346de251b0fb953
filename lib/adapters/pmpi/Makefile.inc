# Shared only: it finds MPI's own functions through the loader.
if WITH_PMPI
lib_LTLIBRARIES += libtimebook-pmpi.la
pkgconfig_DATA += packaging/timebook-pmpi.pc
BUILT_SOURCES += lib/adapters/pmpi/functions.inc
endif
libtimebook_pmpi_la_CPPFLAGS = $(libtimebook_la_CPPFLAGS)
libtimebook_pmpi_la_CFLAGS = $(LIBRARY_CFLAGS) -fexceptions -fno-plt
libtimebook_pmpi_la_LDFLAGS = -shared -version-info 1:0:1 -Wl,-z,defs -Wl,-z,nodelete
libtimebook_pmpi_la_LIBADD = libtimebook.la $(MPI_LIBS) -ldl
libtimebook_pmpi_la_SOURCES = lib/mpi/late.c lib/mpi/late.h lib/adapters/pmpi/at_exit.c \
  lib/adapters/pmpi/at_exit.h lib/adapters/pmpi/bytes.c lib/adapters/pmpi/bytes.h \
  lib/adapters/pmpi/callers.c lib/adapters/pmpi/callers.h lib/adapters/pmpi/init_finalize.c \
  lib/adapters/pmpi/init_finalize.h lib/adapters/pmpi/interpose.c lib/adapters/pmpi/interpose.h \
  lib/adapters/pmpi/life.c lib/adapters/pmpi/life.h lib/adapters/pmpi/next.c \
  lib/adapters/pmpi/next.h lib/adapters/pmpi/persistent.c lib/adapters/pmpi/persistent.h \
  lib/adapters/pmpi/places.c lib/adapters/pmpi/places.h lib/adapters/pmpi/receivers.c \
  lib/adapters/pmpi/receivers.h lib/adapters/pmpi/run.c lib/adapters/pmpi/run.h \
  lib/adapters/pmpi/sessions.c lib/adapters/pmpi/wrappers.c
libtimebook_pmpi_la_SOURCES += lib/adapters/pmpi/notes/channels.c \
  lib/adapters/pmpi/notes/channels.h lib/adapters/pmpi/notes/communicators.c \
  lib/adapters/pmpi/notes/communicators.h lib/adapters/pmpi/notes/notes.c \
  lib/adapters/pmpi/notes/notes.h lib/adapters/pmpi/notes/requests.c \
  lib/adapters/pmpi/notes/requests.h lib/adapters/pmpi/notes/state.c \
  lib/adapters/pmpi/notes/state.h lib/adapters/pmpi/notes/switch.c \
  lib/adapters/pmpi/notes/switch.h lib/adapters/pmpi/notes/tracing.c \
  lib/adapters/pmpi/notes/tracing.h
if WITH_PROBE
libtimebook_pmpi_la_CPPFLAGS += -DWITH_LIBDW $(LIBDW_CFLAGS)
libtimebook_pmpi_la_LDFLAGS += $(LIBDW_LIBS)
libtimebook_pmpi_la_SOURCES += lib/adapters/probe/symbols.c lib/base/buffer.c
endif

$(libtimebook_pmpi_la_OBJECTS): lib/adapters/pmpi/functions.inc

EXTRA_DIST += lib/adapters/pmpi/wrappers.awk
CLEANFILES += lib/adapters/pmpi/functions.inc
lib/adapters/pmpi/functions.inc: lib/adapters/pmpi/wrappers.awk lib/features/mpi_time/functions.table
	$(AM_V_GEN)$(MKDIR_P) lib/adapters/pmpi && \
	  $(AWK) -f $(srcdir)/lib/adapters/pmpi/wrappers.awk $(srcdir)/lib/features/mpi_time/functions.table >$@.tmp && \
	  mv $@.tmp $@
