# Programs end in .t and scripts in .sh. All run through tests/launch, from the build folder.
TEST_EXTENSIONS = .t .sh
T_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
SH_LOG_DRIVER = $(T_LOG_DRIVER)
T_LOG_COMPILER = $(srcdir)/tests/launch
SH_LOG_COMPILER = $(T_LOG_COMPILER)

test_programs = tests/os/clock.t tests/record/accounts.t tests/record/frames.t \
  tests/record/misuse.t tests/record/model.t tests/record/no_memory.t tests/record/off.t \
  tests/record/openmp.t tests/record/paths.t tests/record/racing.t tests/record/sparse.t \
  tests/record/stale_reading.t tests/record/threads.t tests/snapshot/labels.t \
  tests/analysis/findings.t tests/report/report.t tests/report/short_names.t tests/results/files.t
if WITH_MPI
test_programs += tests/mpi/collect.t tests/mpi/no_memory.t tests/mpi/traffic.t tests/mpi/union.t
endif
if WITH_PMPI
test_programs += tests/bindings/pmpi/books.t tests/bindings/pmpi/open_call.t \
  tests/bindings/pmpi/polls.t tests/bindings/pmpi/wrapped.t tests/bindings/pmpi/wrapped_bytes.t \
  tests/bindings/pmpi/wrapped_threads.t tests/bindings/pmpi/steps.t tests/bindings/pmpi/traffic.t
test_programs += tests/features/waits/lock.t
endif
test_scripts =
noinst_DATA = tests/settings.sh
test_helpers =
include tests/build/Makefile.inc
include tests/features/Makefile.inc
include tests/bindings/probe/Makefile.inc
include tests/bindings/cpython/Makefile.inc
include tests/hardening/Makefile.inc
include tests/bindings/run/Makefile.inc
include tests/bindings/openmp/Makefile.inc
include tests/bindings/papi/Makefile.inc
include tests/bindings/gptl/Makefile.inc
include tests/bindings/foreign/Makefile.inc
include tests/scale/Makefile.inc
include tests/guests/Makefile.inc
if WITH_COMMAND
test_scripts += tests/tool/bad_input.sh tests/tool/diff.sh tests/tool/export.sh \
  tests/tool/list.sh tests/tool/report.sh tests/tool/scaling.sh tests/tool/usage.sh tests/released/files.sh
include tests/tool/code/Makefile.inc
include tests/tool/page/Makefile.inc
if WITH_MPI
test_scripts += tests/tool/details.sh tests/tool/merge.sh tests/tool/series.sh
test_helpers += tests/tool/detailed tests/tool/scenario tests/tool/throughput tests/tool/unplaced
endif
if WITH_PMPI
test_scripts += tests/tool/fortran.sh tests/tool/real_programs.sh tests/tool/run.sh \
  tests/tool/verdict.sh
test_helpers += tests/tool/plain tests/tool/planted
if WITH_CXX
if WITH_PROBE
test_scripts += tests/tool/one_screen.sh tests/tool/parts.sh
test_helpers += tests/tool/lopsided tests/tool/samples_itself
endif
endif
endif
endif
EXTRA_DIST += tests/tool/bindings.F90 tests/tool/melt.lmp \
  tests/tool/common.sh tests/tool/version1.json tests/tool/version1.txt \
  tests/tool/version1_sheets.json tests/released/0.1 tests/released/0.2 tests/released/record1 \
  tests/tool/fuzz/seed.json tests/tool/fuzz/seed_of_run.json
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
tests_bindings_pmpi_books_t_LDADD = $(wrapped_libraries)
tests_bindings_pmpi_open_call_t_LDADD = $(wrapped_libraries)
tests_bindings_pmpi_polls_t_LDADD = $(wrapped_libraries)
tests_bindings_pmpi_steps_t_LDADD = $(wrapped_libraries)
tests_bindings_pmpi_traffic_t_LDADD = $(wrapped_libraries)
tests_bindings_pmpi_wrapped_t_LDADD = $(wrapped_libraries)
tests_bindings_pmpi_wrapped_bytes_t_LDADD = $(wrapped_libraries)
tests_bindings_pmpi_wrapped_threads_t_LDADD = $(wrapped_libraries)
tests_features_waits_lock_t_CPPFLAGS = $(ANY_MPI_CPPFLAGS) -iquote $(srcdir)/tests/support
tests_features_waits_lock_t_SOURCES = tests/features/waits/lock.c
tests_tool_plain_LDADD = $(MPI_LIBS)
tests_tool_lopsided_SOURCES = tests/tool/lopsided.cpp
tests_tool_lopsided_LDADD = $(MPI_LIBS)
tests_tool_samples_itself_LDADD = libtimebook-probe.la libtimebook.la

tests_analysis_findings_t_SOURCES = tests/analysis/findings.c tests/analysis/made_up.c \
  tests/analysis/made_up.h
tests_analysis_findings_t_LDFLAGS = -static
tests_report_short_names_t_LDFLAGS = -static

test_programs += tests/report/numbers.t
tests_report_numbers_t_LDFLAGS = -static

test_programs += tests/analysis/shares.t
tests_analysis_shares_t_SOURCES = tests/analysis/shares.c tests/analysis/made_up.c \
  tests/analysis/made_up.h
tests_analysis_shares_t_LDFLAGS = -static

test_programs += tests/record/listeners.t
tests_record_listeners_t_LDFLAGS = -static

tests_record_openmp_t_CFLAGS = $(AM_CFLAGS) $(OPENMP_CFLAGS)

failing_memory = tests/support/failing_memory.c tests/support/failing_memory.h
failing_memory_flags = -static -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc
tests_record_no_memory_t_SOURCES = tests/record/no_memory.c $(failing_memory)
tests_record_no_memory_t_LDFLAGS = $(failing_memory_flags)
tests_mpi_no_memory_t_SOURCES = tests/mpi/no_memory.c $(failing_memory)
tests_mpi_no_memory_t_LDFLAGS = $(failing_memory_flags)

test_programs += tests/analysis/critical_path.t
tests_analysis_critical_path_t_SOURCES = tests/analysis/critical_path.c tests/analysis/halo_run.c \
  tests/analysis/halo_run.h
tests_analysis_critical_path_t_LDFLAGS = -static
