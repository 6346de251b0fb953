if WITH_PROBE
probe_programs = tests/adapters/probe/signals.t tests/adapters/probe/spy.t tests/adapters/probe/stack_use.t \
  tests/adapters/probe/off_cpu.t tests/adapters/probe/stress.t
test_programs += tests/adapters/probe/no_memory.t
if WITH_COMMAND
test_scripts += tests/adapters/probe/names.sh tests/adapters/probe/reentry.sh tests/adapters/probe/replaced.sh
if WITH_LIBUNWIND
test_scripts += tests/adapters/probe/libunwind.sh
endif
endif
if WITH_MPI
probe_programs += tests/mpi/probes.t
endif
test_programs += $(probe_programs)
endif
EXTRA_DIST += tests/adapters/probe/named.c tests/adapters/probe/plug_in.c tests/adapters/probe/throwing.cpp \
  tests/adapters/probe/procedures.f90 tests/adapters/probe/instrumented.c tests/adapters/probe/busy.h \
  tests/adapters/probe/allocator.c tests/adapters/probe/common.sh tests/adapters/probe/interrupted.c \
  tests/adapters/probe/replaced.c tests/adapters/probe/timed_allocator.c tests/adapters/probe/libunwind.sh

probed_libraries = libtimebook-probe.la $(LDADD) -ldl
tests_adapters_probe_off_cpu_t_LDADD = $(probed_libraries)
tests_adapters_probe_signals_t_LDADD = $(probed_libraries)
tests_adapters_probe_spy_t_CFLAGS = $(AM_CFLAGS) $(OPENMP_CFLAGS)
tests_adapters_probe_spy_t_LDADD = $(probed_libraries)
tests_adapters_probe_stack_use_t_LDADD = $(probed_libraries)
tests_adapters_probe_stress_t_LDADD = $(probed_libraries)
tests_adapters_probe_no_memory_t_SOURCES = tests/adapters/probe/no_memory.c $(failing_memory)
tests_adapters_probe_no_memory_t_LDFLAGS = $(failing_memory_flags)
tests_adapters_probe_no_memory_t_LDADD = $(probed_libraries)
tests_mpi_probes_t_LDADD = $(probed_libraries)
