include_HEADERS = include/timebook.h
pkginclude_HEADERS = include/timebook/books.h include/timebook/coroutines.h \
  include/timebook/disabled.h include/timebook/meters.h include/timebook/phases.h \
  include/timebook/device.h include/timebook/series.h

LIBRARY_CFLAGS = $(SOURCE_CFLAGS) -fvisibility=hidden

# All that works on a profile, with no clock and no MPI.
noinst_LTLIBRARIES = lib/libprofile.la
lib_libprofile_la_CPPFLAGS = $(SOURCE_CPPFLAGS)
lib_libprofile_la_CFLAGS = $(LIBRARY_CFLAGS)
lib_libprofile_la_LIBADD = -lm
lib_libprofile_la_SOURCES = \
  lib/profile/arena.c lib/profile/arena.h lib/profile/buffer.c lib/profile/buffer.h \
  lib/profile/checkpoint_sheets.c lib/profile/checkpoint_sheets.h lib/profile/core_sheets.c \
  lib/profile/core_sheets.h lib/profile/detail_sheets.c lib/profile/detail_sheets.h \
  lib/profile/environment.c lib/profile/environment.h lib/profile/family.c lib/profile/family.h \
  lib/profile/files.c lib/profile/files.h lib/profile/hosts.c lib/profile/hosts.h \
  lib/profile/index.c lib/profile/index.h lib/profile/json.c lib/profile/json.h \
  lib/profile/moments.c lib/profile/moments.h lib/profile/mpi_sheets.c lib/profile/mpi_sheets.h \
  lib/profile/names.c lib/profile/names.h lib/profile/probe_sheets.c lib/profile/probe_sheets.h \
  lib/profile/profile.c lib/profile/profile.h lib/profile/schema.c lib/profile/schema.h \
  lib/profile/series_sheets.c lib/profile/series_sheets.h lib/profile/spelling.c \
  lib/profile/spelling.h lib/profile/wire.c lib/profile/wire.h lib/report/accounts.c \
  lib/report/any_sheet.c lib/report/document.c lib/report/document.h lib/report/footer.c \
  lib/report/format.c lib/report/format.h lib/report/losses.c lib/report/losses.h \
  lib/report/meters.c lib/report/mpi.c lib/report/open_frames.c lib/report/paths.c \
  lib/report/phases.c lib/report/probes.c lib/report/report.c lib/report/report.h \
  lib/report/rows.c lib/report/sections.h lib/report/series.c lib/report/text.c \
  lib/report/text.h lib/report/verdict.c lib/report/verdict.h

# -z nodelete: the handler for a thread's end must outlive a dlclose. -z now: the loader would need
# kilobytes of the caller's stack at each first call.
lib_LTLIBRARIES = libtimebook.la
libtimebook_la_CPPFLAGS = $(SOURCE_CPPFLAGS) $(MPI_CFLAGS)
libtimebook_la_CFLAGS = $(LIBRARY_CFLAGS)
libtimebook_la_LDFLAGS = -version-info 0:0:0 -Wl,-z,defs -Wl,-z,nodelete -Wl,-z,now \
  -Wl,--version-script=$(srcdir)/lib/timebook.map
libtimebook_la_LIBADD = lib/libprofile.la -ldl -lrt
EXTRA_libtimebook_la_DEPENDENCIES = lib/timebook.map
EXTRA_DIST += lib/timebook.map
libtimebook_la_SOURCES = \
  lib/device/cuda.c lib/device/cuda.h lib/device/cuda_driver.h lib/device/device.c \
  lib/device/pool.c lib/device/pool.h lib/record/mpi_driver.c lib/record/mpi_driver.h \
  lib/results/errors.c lib/results/results.c \
  lib/results/results.h lib/results/statistics.c
include lib/record/Makefile.inc

if WITH_MPI
pkginclude_HEADERS += include/timebook/mpi.h
noinst_LTLIBRARIES += lib/libcollect.la
libtimebook_la_LIBADD += lib/libcollect.la $(MPI_LIBS)
else
libtimebook_la_SOURCES += lib/record/without_mpi.c
endif

# Apart, because lib/run compiles it a second time.
lib_libcollect_la_CPPFLAGS = $(libtimebook_la_CPPFLAGS)
lib_libcollect_la_CFLAGS = $(LIBRARY_CFLAGS)
lib_libcollect_la_SOURCES = \
  lib/mpi/binding.h lib/mpi/channel.c lib/mpi/channel.h lib/mpi/collect.c lib/mpi/guard.h \
  lib/mpi/reduce.c lib/mpi/reduce.h lib/mpi/run_report.c lib/mpi/run_report.h lib/mpi/speaker.c \
  lib/mpi/speaker.h lib/mpi/versions.h lib/mpi/world.c

if DYNAMIC_TLS
libtimebook_la_CPPFLAGS += -DTBK_DYNAMIC_TLS
endif

# Shared only: it finds MPI's own functions through the loader.
if WITH_PMPI
lib_LTLIBRARIES += libtimebook-pmpi.la
pkgconfig_DATA += timebook-pmpi.pc
BUILT_SOURCES += lib/pmpi/functions.inc
endif
libtimebook_pmpi_la_CPPFLAGS = $(SOURCE_CPPFLAGS) $(MPI_CFLAGS)
libtimebook_pmpi_la_CFLAGS = $(LIBRARY_CFLAGS) -fexceptions -fno-plt
libtimebook_pmpi_la_LDFLAGS = -shared -version-info 0:0:0 -Wl,-z,defs -Wl,-z,nodelete
libtimebook_pmpi_la_LIBADD = libtimebook.la $(MPI_LIBS) -ldl
libtimebook_pmpi_la_SOURCES = \
  lib/mpi/late.c lib/mpi/late.h lib/pmpi/at_exit.c lib/pmpi/at_exit.h lib/pmpi/bytes.c \
  lib/pmpi/bytes.h lib/pmpi/interpose.c lib/pmpi/interpose.h lib/pmpi/life.c lib/pmpi/life.h \
  lib/pmpi/next.c lib/pmpi/next.h lib/pmpi/persistent.c lib/pmpi/persistent.h lib/pmpi/run.c \
  lib/pmpi/run.h lib/pmpi/sessions.c lib/pmpi/world.c lib/pmpi/world.h lib/pmpi/wrappers.c

$(libtimebook_pmpi_la_OBJECTS): lib/pmpi/functions.inc

EXTRA_DIST += lib/pmpi/functions.table lib/pmpi/wrappers.awk lib/private.h lib/run_protocol.h \
  lib/shared.h
CLEANFILES += lib/pmpi/functions.inc
lib/pmpi/functions.inc: lib/pmpi/wrappers.awk lib/pmpi/functions.table
	$(AM_V_GEN)$(MKDIR_P) lib/pmpi && \
	  $(AWK) -f $(srcdir)/lib/pmpi/wrappers.awk $(srcdir)/lib/pmpi/functions.table >$@.tmp && \
	  mv $@.tmp $@
