include_HEADERS = include/timebook.h
pkginclude_HEADERS = include/timebook/books.h include/timebook/disabled.h

LIBRARY_CFLAGS = $(SOURCE_CFLAGS) -fvisibility=hidden

# All that works on a profile, with no clock and no MPI. The command links only this.
viewer_sources =
noinst_LTLIBRARIES = lib/libprofile.la
lib_libprofile_la_CPPFLAGS = $(LIBRARY_CPPFLAGS)
lib_libprofile_la_CFLAGS = $(LIBRARY_CFLAGS)
lib_libprofile_la_LIBADD = -lm
lib_libprofile_la_SOURCES = $(viewer_sources)

# -z nodelete: the handler for a thread's end must outlive a dlclose. -z now: the loader would need
# kilobytes of the caller's stack at each first call.
recorder_sources =
lib_LTLIBRARIES = libtimebook.la
libtimebook_la_CPPFLAGS = $(LIBRARY_CPPFLAGS) $(MPI_CFLAGS)
libtimebook_la_CFLAGS = $(LIBRARY_CFLAGS)
libtimebook_la_LDFLAGS = -version-info 1:0:1 -Wl,-z,defs -Wl,-z,nodelete -Wl,-z,now \
  -Wl,--version-script=$(srcdir)/lib/timebook.map
libtimebook_la_LIBADD = lib/libprofile.la -ldl -lrt
libtimebook_la_SOURCES = $(recorder_sources)
EXTRA_libtimebook_la_DEPENDENCIES = lib/timebook.map
EXTRA_DIST += lib/timebook.map
if DYNAMIC_TLS
libtimebook_la_CPPFLAGS += -DTBK_DYNAMIC_TLS
endif

# The layers. A folder includes only the headers of those above it; tests/build/layers.sh checks that.
include lib/base/Makefile.inc
include lib/os/Makefile.inc
include lib/profile/Makefile.inc
include lib/document/Makefile.inc
include lib/ledger/Makefile.inc
include lib/record/Makefile.inc
include lib/snapshot/Makefile.inc
include lib/features/Makefile.inc
include lib/analysis/Makefile.inc
include lib/report/Makefile.inc
include lib/results/Makefile.inc
include lib/mpi/Makefile.inc
include lib/adapters/probe/Makefile.inc
include lib/adapters/pmpi/Makefile.inc
include lib/adapters/openmp/Makefile.inc
include lib/adapters/papi/Makefile.inc
include lib/adapters/fortran/Makefile.inc
include lib/adapters/gptl/Makefile.inc
include lib/adapters/foreign/Makefile.inc
include lib/adapters/run/Makefile.inc
