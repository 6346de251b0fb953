if WITH_MPI
noinst_PROGRAMS += mpi-examples/minimal mpi-examples/heat

mpi_examples_minimal_CFLAGS = $(SOURCE_CFLAGS)
mpi_examples_minimal_LDADD = libtimebook.la $(MPI_LIBS)

mpi_examples_heat_CFLAGS = $(SOURCE_CFLAGS)
mpi_examples_heat_LDADD = libtimebook.la $(MPI_LIBS) -lm
endif
