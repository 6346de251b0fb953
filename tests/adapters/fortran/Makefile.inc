if WITH_FORTRAN
test_programs += tests/adapters/fortran/details.t tests/adapters/fortran/frames.t tests/adapters/fortran/output.t
test_scripts += tests/adapters/fortran/collect.sh tests/adapters/fortran/interface.sh
endif
if HAVE_MPI_F08
test_helpers += tests/adapters/fortran/collect
endif
EXTRA_DIST += tests/adapters/fortran/call_sites.c

EXTRA_LTLIBRARIES = tests/adapters/fortran/libchecks.la
CLEANFILES += tests/adapters/fortran/libchecks.la
tests_adapters_fortran_libchecks_la_SOURCES = tests/adapters/fortran/checks.f90
$(tests_adapters_fortran_libchecks_la_OBJECTS): timebook.mod

fortran_test_libraries = tests/adapters/fortran/libchecks.la libtimebook-fortran.la $(LDADD)
tests_adapters_fortran_collect_SOURCES = tests/adapters/fortran/collect.f90
tests_adapters_fortran_collect_LDADD = $(fortran_test_libraries) $(MPI_FCLIBS)
tests_adapters_fortran_details_t_SOURCES = tests/adapters/fortran/details.f90
tests_adapters_fortran_details_t_LDADD = $(fortran_test_libraries)
tests_adapters_fortran_frames_t_SOURCES = tests/adapters/fortran/frames.f90
tests_adapters_fortran_frames_t_FCFLAGS = $(AM_FCFLAGS) $(OPENMP_FCFLAGS)
tests_adapters_fortran_frames_t_LDADD = $(fortran_test_libraries)
tests_adapters_fortran_output_t_SOURCES = tests/adapters/fortran/output.f90
tests_adapters_fortran_output_t_LDADD = $(fortran_test_libraries)
$(tests_adapters_fortran_collect_OBJECTS) $(tests_adapters_fortran_details_t_OBJECTS) \
  $(tests_adapters_fortran_frames_t_OBJECTS) $(tests_adapters_fortran_output_t_OBJECTS): tests/adapters/fortran/libchecks.la
