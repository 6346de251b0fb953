# What `timebook run` preloads: the same libraries under the same names, but linked to no MPI.
runlibdir = $(pkglibdir)/run
runlib_LTLIBRARIES =
if WITH_PMPI
runlib_LTLIBRARIES += lib/run/libtimebook.la lib/run/libtimebook-pmpi.la \
  lib/run/libtimebook-linked-mpi.la
if WITH_PROBE
runlib_LTLIBRARIES += lib/run/libtimebook-probe.la
endif
endif

lib_run_libtimebook_la_CPPFLAGS = $(libtimebook_la_CPPFLAGS) -DTBK_LATE_MPI
lib_run_libtimebook_la_CFLAGS = $(LIBRARY_CFLAGS)
lib_run_libtimebook_la_LDFLAGS = -shared $(libtimebook_la_LDFLAGS)
lib_run_libtimebook_la_SOURCES = $(lib_libcollect_la_SOURCES) lib/mpi/late.c
lib_run_libtimebook_la_LIBADD = $(libtimebook_la_OBJECTS) lib/libprofile.la -ldl -lrt
lib_run_libtimebook_la_DEPENDENCIES = $(libtimebook_la_OBJECTS) lib/libprofile.la lib/timebook.map

lib_run_libtimebook_pmpi_la_CPPFLAGS = $(libtimebook_pmpi_la_CPPFLAGS)
lib_run_libtimebook_pmpi_la_CFLAGS = $(libtimebook_pmpi_la_CFLAGS)
lib_run_libtimebook_pmpi_la_LDFLAGS = $(libtimebook_pmpi_la_LDFLAGS)
lib_run_libtimebook_pmpi_la_SOURCES = lib/run/exec.c
lib_run_libtimebook_pmpi_la_LIBADD = $(libtimebook_pmpi_la_OBJECTS) lib/run/libtimebook.la -ldl
lib_run_libtimebook_pmpi_la_DEPENDENCIES = $(libtimebook_pmpi_la_OBJECTS) lib/run/libtimebook.la
$(lib_run_libtimebook_pmpi_la_OBJECTS): lib/pmpi/functions.inc

lib_run_libtimebook_probe_la_CFLAGS = $(libtimebook_probe_la_CFLAGS)
lib_run_libtimebook_probe_la_LDFLAGS = -shared $(libtimebook_probe_la_LDFLAGS)
lib_run_libtimebook_probe_la_SOURCES =
lib_run_libtimebook_probe_la_LIBADD = $(libtimebook_probe_la_OBJECTS) lib/run/libtimebook.la \
  lib/libprofile.la $(LIBDW_LIBS) -ldl -lrt
lib_run_libtimebook_probe_la_DEPENDENCIES = $(libtimebook_probe_la_OBJECTS) lib/run/libtimebook.la \
  lib/libprofile.la

lib_run_libtimebook_linked_mpi_la_CPPFLAGS = $(MPI_CFLAGS)
lib_run_libtimebook_linked_mpi_la_LDFLAGS = -shared -avoid-version
lib_run_libtimebook_linked_mpi_la_SOURCES = lib/run/linked_mpi.c
lib_run_libtimebook_linked_mpi_la_LIBADD = $(MPI_LIBS)
