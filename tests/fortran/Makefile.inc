if WITH_FORTRAN
test_programs += tests/fortran/details.t tests/fortran/frames.t tests/fortran/output.t
test_scripts += tests/fortran/collect.sh tests/fortran/interface.sh
endif
if HAVE_MPI_F08
test_helpers += tests/fortran/collect
endif
EXTRA_DIST += tests/fortran/call_sites.c

EXTRA_LTLIBRARIES = tests/fortran/libchecks.la
CLEANFILES += tests/fortran/libchecks.la
tests_fortran_libchecks_la_SOURCES = tests/fortran/checks.f90
$(tests_fortran_libchecks_la_OBJECTS): timebook.mod

fortran_test_libraries = tests/fortran/libchecks.la libtimebook-fortran.la $(LDADD)
tests_fortran_collect_SOURCES = tests/fortran/collect.f90
tests_fortran_collect_LDADD = $(fortran_test_libraries) $(MPI_FCLIBS)
tests_fortran_details_t_SOURCES = tests/fortran/details.f90
tests_fortran_details_t_LDADD = $(fortran_test_libraries)
tests_fortran_frames_t_SOURCES = tests/fortran/frames.f90
tests_fortran_frames_t_FCFLAGS = $(AM_FCFLAGS) $(OPENMP_FCFLAGS)
tests_fortran_frames_t_LDADD = $(fortran_test_libraries)
tests_fortran_output_t_SOURCES = tests/fortran/output.f90
tests_fortran_output_t_LDADD = $(fortran_test_libraries)
$(tests_fortran_collect_OBJECTS) $(tests_fortran_details_t_OBJECTS) \
  $(tests_fortran_frames_t_OBJECTS) $(tests_fortran_output_t_OBJECTS): tests/fortran/libchecks.la
