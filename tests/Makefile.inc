# Programs end in .t and scripts in .sh. All run through tests/launch, from the build folder.
TEST_EXTENSIONS = .t .sh
T_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
SH_LOG_DRIVER = $(T_LOG_DRIVER)
T_LOG_COMPILER = $(srcdir)/tests/launch
SH_LOG_COMPILER = $(T_LOG_COMPILER)

test_programs = tests/core/accounts.t tests/core/clock.t tests/core/coroutines.t tests/core/files.t \
  tests/core/frames.t tests/core/labels.t tests/core/meters.t tests/core/misuse.t \
  tests/core/model.t tests/core/no_memory.t tests/core/off.t tests/core/openmp.t \
  tests/core/paths.t tests/core/phases.t tests/core/racing.t tests/core/report.t \
  tests/core/series.t tests/core/series_racing.t tests/core/stale_reading.t tests/core/stealing.t \
  tests/core/threads.t tests/device/pool.t
if WITH_MPI
test_programs += tests/mpi/collect.t tests/mpi/no_memory.t tests/mpi/traffic.t tests/mpi/union.t
endif
if WITH_PMPI
test_programs += tests/mpi/books.t tests/mpi/open_call.t tests/mpi/wrapped.t tests/mpi/wrapped_bytes.t \
  tests/mpi/wrapped_threads.t
endif
test_scripts = tests/device/cuda.sh
noinst_DATA = tests/settings.sh
test_helpers =
include tests/build/Makefile.inc
include tests/probe/Makefile.inc
include tests/hardening/Makefile.inc
include tests/run/Makefile.inc
include tests/scale/Makefile.inc
if WITH_COMMAND
test_scripts += tests/tool/bad_input.sh tests/tool/diff.sh tests/tool/export.sh \
  tests/tool/report.sh tests/tool/scaling.sh tests/tool/usage.sh
include tests/page/Makefile.inc
if WITH_MPI
test_scripts += tests/tool/details.sh tests/tool/merge.sh tests/tool/series.sh
test_helpers += tests/tool/detailed tests/tool/scenario tests/tool/throughput tests/tool/unplaced
endif
if WITH_PMPI
test_scripts += tests/tool/fortran.sh tests/tool/real_programs.sh tests/tool/run.sh \
  tests/tool/verdict.sh
test_helpers += tests/tool/plain tests/tool/planted
endif
endif
EXTRA_DIST += tests/tool/bindings.F90 tests/tool/melt.lmp \
  tests/tool/common.sh tests/tool/version1.json tests/tool/version1.txt \
  tests/tool/version1_sheets.json \
  tests/fuzz/reader.c tests/fuzz/seed.json
EXTRA_DIST += tests/device/client.c tests/device/driver.c tests/device/driver.h \
  tests/device/on_gpu.cu
EXTRA_DIST += $(test_scripts) tests/launch tests/support/tap.sh

if HAVE_JANSSON
TESTS = $(test_programs) $(test_scripts)
check_PROGRAMS = $(test_programs) $(test_helpers)
check_LTLIBRARIES = tests/libsupport.la
else
check-local:
	@echo 'The tests need Jansson, which configure did not find.' >&2; exit 1
endif

.PHONY: prove
prove: all
	$(MAKE) $(AM_MAKEFLAGS) $(check_PROGRAMS)
	prove --exec $(srcdir)/tests/launch $(test_programs) \
	  $$(for script in $(test_scripts); do echo $(srcdir)/$$script; done)

# A test program is built from the source of its name, with the default flags and libraries.
AM_CPPFLAGS = $(SOURCE_CPPFLAGS) -iquote $(srcdir)/tests/support $(JANSSON_CFLAGS) $(MPI_CFLAGS)
LDADD = tests/libsupport.la libtimebook.la $(MPI_LIBS) $(JANSSON_LIBS) -lm

tests_libsupport_la_SOURCES = tests/support/tap.c tests/support/tap.h tests/support/books.c \
  tests/support/books.h tests/support/resident.h
if WITH_MPI
tests_libsupport_la_SOURCES += tests/support/tap_mpi.c tests/support/tap_mpi.h
tests_libsupport_la_LIBADD = $(MPI_LIBS)
endif

wrapped_libraries = libtimebook-pmpi.la $(LDADD)
tests_mpi_books_t_LDADD = $(wrapped_libraries)
tests_mpi_open_call_t_LDADD = $(wrapped_libraries)
tests_mpi_wrapped_t_LDADD = $(wrapped_libraries)
tests_mpi_wrapped_bytes_t_LDADD = $(wrapped_libraries)
tests_mpi_wrapped_threads_t_LDADD = $(wrapped_libraries)
tests_tool_plain_LDADD = $(MPI_LIBS)

tests_core_openmp_t_CFLAGS = $(AM_CFLAGS) $(OPENMP_CFLAGS)

failing_memory = tests/support/failing_memory.c tests/support/failing_memory.h
failing_memory_flags = -static -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc
tests_core_no_memory_t_SOURCES = tests/core/no_memory.c $(failing_memory)
tests_core_no_memory_t_LDFLAGS = $(failing_memory_flags)
tests_mpi_no_memory_t_SOURCES = tests/mpi/no_memory.c $(failing_memory)
tests_mpi_no_memory_t_LDFLAGS = $(failing_memory_flags)
