# What `timebook run` preloads: the same libraries under the same names, but linked to no MPI.
runlibdir = $(pkglibdir)/run
runlib_LTLIBRARIES =
if WITH_PMPI
runlib_LTLIBRARIES += lib/adapters/run/libtimebook.la lib/adapters/run/libtimebook-pmpi.la \
  lib/adapters/run/libtimebook-linked-mpi.la $(foreign_modules)
if WITH_PROBE
runlib_LTLIBRARIES += lib/adapters/run/libtimebook-probe.la
endif
if WITH_OPENMP
runlib_LTLIBRARIES += lib/adapters/run/libtimebook-openmp.la
endif
if WITH_PAPI
runlib_LTLIBRARIES += lib/adapters/run/libtimebook-papi.la
endif
endif

lib_adapters_run_libtimebook_la_CPPFLAGS = $(libtimebook_la_CPPFLAGS) -DTBK_LATE_MPI
lib_adapters_run_libtimebook_la_CFLAGS = $(LIBRARY_CFLAGS)
lib_adapters_run_libtimebook_la_LDFLAGS = -shared $(libtimebook_la_LDFLAGS)
lib_adapters_run_libtimebook_la_SOURCES = $(lib_libcollect_la_SOURCES) lib/mpi/late.c
lib_adapters_run_libtimebook_la_LIBADD = $(libtimebook_la_OBJECTS) lib/libprofile.la -ldl -lrt
lib_adapters_run_libtimebook_la_DEPENDENCIES = $(libtimebook_la_OBJECTS) lib/libprofile.la lib/timebook.map

lib_adapters_run_libtimebook_pmpi_la_CPPFLAGS = $(libtimebook_pmpi_la_CPPFLAGS)
lib_adapters_run_libtimebook_pmpi_la_CFLAGS = $(libtimebook_pmpi_la_CFLAGS)
lib_adapters_run_libtimebook_pmpi_la_LDFLAGS = $(libtimebook_pmpi_la_LDFLAGS)
lib_adapters_run_libtimebook_pmpi_la_SOURCES = lib/adapters/run/exec.c $(foreign_preloaded_sources)
lib_adapters_run_libtimebook_pmpi_la_LIBADD = $(libtimebook_pmpi_la_OBJECTS) lib/adapters/run/libtimebook.la -ldl
lib_adapters_run_libtimebook_pmpi_la_DEPENDENCIES = $(libtimebook_pmpi_la_OBJECTS) lib/adapters/run/libtimebook.la
$(lib_adapters_run_libtimebook_pmpi_la_OBJECTS): lib/adapters/pmpi/functions.inc

lib_adapters_run_libtimebook_probe_la_CFLAGS = $(libtimebook_probe_la_CFLAGS)
lib_adapters_run_libtimebook_probe_la_LDFLAGS = -shared $(libtimebook_probe_la_LDFLAGS)
lib_adapters_run_libtimebook_probe_la_SOURCES =
lib_adapters_run_libtimebook_probe_la_LIBADD = $(libtimebook_probe_la_OBJECTS) lib/adapters/run/libtimebook.la \
  lib/libprofile.la $(LIBDW_LIBS) -ldl -lrt
lib_adapters_run_libtimebook_probe_la_DEPENDENCIES = $(libtimebook_probe_la_OBJECTS) lib/adapters/run/libtimebook.la \
  lib/libprofile.la

lib_adapters_run_libtimebook_openmp_la_CFLAGS = $(libtimebook_openmp_la_CFLAGS)
lib_adapters_run_libtimebook_openmp_la_LDFLAGS = $(libtimebook_openmp_la_LDFLAGS)
lib_adapters_run_libtimebook_openmp_la_SOURCES =
lib_adapters_run_libtimebook_openmp_la_LIBADD = $(libtimebook_openmp_la_OBJECTS) lib/adapters/run/libtimebook.la \
  lib/libprofile.la $(LIBDW_LIBS) -ldl
lib_adapters_run_libtimebook_openmp_la_DEPENDENCIES = $(libtimebook_openmp_la_OBJECTS) \
  lib/adapters/run/libtimebook.la lib/libprofile.la

lib_adapters_run_libtimebook_papi_la_LDFLAGS = $(libtimebook_papi_la_LDFLAGS)
lib_adapters_run_libtimebook_papi_la_SOURCES =
lib_adapters_run_libtimebook_papi_la_LIBADD = $(libtimebook_papi_la_OBJECTS) $(PAPI_LIBS)
lib_adapters_run_libtimebook_papi_la_DEPENDENCIES = $(libtimebook_papi_la_OBJECTS)

lib_adapters_run_libtimebook_linked_mpi_la_CPPFLAGS = $(MPI_CFLAGS)
lib_adapters_run_libtimebook_linked_mpi_la_LDFLAGS = -shared -avoid-version
lib_adapters_run_libtimebook_linked_mpi_la_SOURCES = lib/adapters/run/linked_mpi.c
lib_adapters_run_libtimebook_linked_mpi_la_LIBADD = $(MPI_LIBS)
