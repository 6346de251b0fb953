if WITH_PROBE
probe_programs = tests/probe/signals.t tests/probe/spy.t tests/probe/stack_use.t \
  tests/probe/stress.t
test_programs += tests/probe/no_memory.t
if WITH_COMMAND
test_scripts += tests/probe/names.sh tests/probe/reentry.sh tests/probe/replaced.sh
if WITH_LIBUNWIND
test_scripts += tests/probe/libunwind.sh
endif
endif
if WITH_MPI
probe_programs += tests/mpi/probes.t
endif
test_programs += $(probe_programs)
endif
EXTRA_DIST += tests/probe/named.c tests/probe/plug_in.c tests/probe/throwing.cpp \
  tests/probe/procedures.f90 tests/probe/instrumented.c tests/probe/busy.h \
  tests/probe/allocator.c tests/probe/common.sh tests/probe/interrupted.c \
  tests/probe/replaced.c tests/probe/timed_allocator.c tests/probe/libunwind.sh

probed_libraries = libtimebook-probe.la $(LDADD) -ldl
tests_probe_signals_t_LDADD = $(probed_libraries)
tests_probe_spy_t_CFLAGS = $(AM_CFLAGS) $(OPENMP_CFLAGS)
tests_probe_spy_t_LDADD = $(probed_libraries)
tests_probe_stack_use_t_LDADD = $(probed_libraries)
tests_probe_stress_t_LDADD = $(probed_libraries)
tests_probe_no_memory_t_SOURCES = tests/probe/no_memory.c $(failing_memory)
tests_probe_no_memory_t_LDFLAGS = $(failing_memory_flags)
tests_probe_no_memory_t_LDADD = $(probed_libraries)
tests_mpi_probes_t_LDADD = $(probed_libraries)
