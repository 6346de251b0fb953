if WITH_MPI
noinst_PROGRAMS += mpi-examples/minimal mpi-examples/heat mpi-examples/phases \
  mpi-examples/counters mpi-examples/coroutines mpi-examples/coupled
endif

example_libraries = libtimebook.la $(MPI_LIBS) -lm
mpi_examples_minimal_CFLAGS = $(SOURCE_CFLAGS)
mpi_examples_minimal_LDADD = $(example_libraries)
mpi_examples_heat_CFLAGS = $(SOURCE_CFLAGS)
mpi_examples_heat_LDADD = $(example_libraries)
mpi_examples_phases_CFLAGS = $(SOURCE_CFLAGS)
mpi_examples_phases_LDADD = $(example_libraries)
mpi_examples_counters_CFLAGS = $(SOURCE_CFLAGS)
mpi_examples_counters_LDADD = $(example_libraries)
mpi_examples_coroutines_CFLAGS = $(SOURCE_CFLAGS)
mpi_examples_coroutines_LDADD = $(example_libraries)
mpi_examples_coupled_CFLAGS = $(SOURCE_CFLAGS)
mpi_examples_coupled_LDADD = $(example_libraries)
