if WITH_MPI
noinst_PROGRAMS += mpi-examples/minimal mpi-examples/heat mpi-examples/phases \
  mpi-examples/counters mpi-examples/coroutines mpi-examples/coupled
if WITH_CXX
noinst_PROGRAMS += mpi-examples/hybrid
endif
endif
if HAVE_MPI_F08
noinst_PROGRAMS += mpi-examples/diffusion
endif

if WITH_PMPI
example_wrappers = libtimebook-pmpi.la
endif
example_libraries = libtimebook.la $(MPI_LIBS) -lm
mpi_examples_minimal_CFLAGS = $(SOURCE_CFLAGS)
mpi_examples_minimal_LDADD = $(example_wrappers) $(example_libraries)
mpi_examples_heat_CFLAGS = $(SOURCE_CFLAGS)
mpi_examples_heat_LDADD = $(example_wrappers) $(example_libraries)
mpi_examples_hybrid_SOURCES = mpi-examples/hybrid.cpp
mpi_examples_hybrid_CXXFLAGS = $(AM_CXXFLAGS) $(OPENMP_CXXFLAGS)
mpi_examples_hybrid_LDADD = $(example_libraries)
mpi_examples_diffusion_SOURCES = mpi-examples/diffusion.f90
mpi_examples_diffusion_LDADD = libtimebook-fortran.la $(MPI_FCLIBS) $(example_libraries)
$(mpi_examples_diffusion_OBJECTS): timebook.mod
mpi_examples_phases_CFLAGS = $(SOURCE_CFLAGS)
mpi_examples_phases_LDADD = $(example_libraries)
mpi_examples_counters_CFLAGS = $(SOURCE_CFLAGS)
mpi_examples_counters_LDADD = $(example_libraries)
mpi_examples_coroutines_CFLAGS = $(SOURCE_CFLAGS)
mpi_examples_coroutines_LDADD = $(example_libraries)
mpi_examples_coupled_CFLAGS = $(SOURCE_CFLAGS)
mpi_examples_coupled_LDADD = $(example_libraries)
