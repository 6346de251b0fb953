if WITH_PROBE
probe_programs = tests/bindings/probe/signals.t tests/bindings/probe/spy.t tests/bindings/probe/stack_use.t \
  tests/bindings/probe/off_cpu.t tests/bindings/probe/stress.t
test_programs += tests/bindings/probe/no_memory.t tests/bindings/probe/folding.t tests/bindings/probe/spelling.t \
  tests/bindings/probe/kernel_timer.t tests/bindings/probe/rhythm.t
if WITH_COMMAND
test_scripts += tests/bindings/probe/names.sh tests/bindings/probe/reentry.sh tests/bindings/probe/replaced.sh
test_scripts += tests/bindings/probe/handler.sh tests/bindings/probe/lines.sh tests/bindings/probe/stripped.sh
if WITH_PMPI
test_scripts += tests/bindings/probe/ageing.sh tests/bindings/probe/harmless.sh
endif
endif
if WITH_MPI
probe_programs += tests/mpi/probes.t
endif
test_programs += $(probe_programs)
endif
EXTRA_DIST += tests/bindings/probe/inlined.cpp tests/bindings/probe/generated.c tests/bindings/probe/mixed.f90
EXTRA_DIST += tests/bindings/probe/named.c tests/bindings/probe/plug_in.c tests/bindings/probe/throwing.cpp \
  tests/bindings/probe/procedures.f90 tests/bindings/probe/instrumented.c tests/bindings/probe/busy.h \
  tests/bindings/probe/allocator.c tests/bindings/probe/common.sh tests/bindings/probe/interrupted.c \
  tests/bindings/probe/replaced.c tests/bindings/probe/timed_allocator.c tests/bindings/probe/touchy.c \
  tests/bindings/probe/handler.sh tests/bindings/probe/harmless.sh tests/bindings/probe/stacks.c \
  tests/bindings/probe/ageing.c

probed_libraries = libtimebook-probe.la $(LDADD) -ldl
tests_bindings_probe_off_cpu_t_LDADD = $(probed_libraries)
tests_bindings_probe_signals_t_LDADD = $(probed_libraries)
tests_bindings_probe_spy_t_CFLAGS = $(AM_CFLAGS) $(OPENMP_CFLAGS)
tests_bindings_probe_spy_t_LDADD = $(probed_libraries)
tests_bindings_probe_stack_use_t_LDADD = $(probed_libraries)
tests_bindings_probe_stress_t_LDADD = $(probed_libraries)
tests_bindings_probe_no_memory_t_SOURCES = tests/bindings/probe/no_memory.c $(failing_memory)
tests_bindings_probe_no_memory_t_LDFLAGS = $(failing_memory_flags)
tests_bindings_probe_no_memory_t_LDADD = $(probed_libraries)
tests_mpi_probes_t_LDADD = $(probed_libraries)
tests_bindings_probe_folding_t_LDFLAGS = -static
tests_bindings_probe_spelling_t_LDFLAGS = -static
tests_bindings_probe_spelling_t_LDADD = $(LDADD) -ldl
