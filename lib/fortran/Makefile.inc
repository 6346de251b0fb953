# The module is joined into one file, which is installed for other compilers even where it is not
# built.
fortran_parts = lib/fortran/module.f90 lib/fortran/accounts.f90 lib/fortran/c_calls.f90 \
  lib/fortran/collectives.f90 lib/fortran/constants.f90 lib/fortran/conversions.f90 \
  lib/fortran/frames.f90 lib/fortran/meters.f90 lib/fortran/phases.f90 lib/fortran/results.f90 \
  lib/fortran/series.f90 lib/fortran/streams.f90
EXTRA_DIST += $(fortran_parts) lib/fortran/inline.awk
CLEANFILES += lib/fortran/timebook.f90 *.mod
lib/fortran/timebook.f90: lib/fortran/inline.awk $(fortran_parts)
	$(AM_V_GEN)$(MKDIR_P) lib/fortran && \
	  $(AWK) -f $(srcdir)/lib/fortran/inline.awk $(srcdir)/lib/fortran/module.f90 >$@.tmp && \
	  mv $@.tmp $@

fortransourcedir = $(pkgdatadir)/fortran
fortransource_DATA = lib/fortran/timebook.f90 lib/fortran/timebook_comm.c

if WITH_FORTRAN
lib_LTLIBRARIES += libtimebook-fortran.la
pkgconfig_DATA += timebook-fortran.pc
fortranmodule_DATA = timebook.mod
endif
# Not in includedir: gfortran does not search /usr/include, yet pkg-config drops its flag.
fortranmoduledir = $(pkglibdir)/fortran

libtimebook_fortran_la_SOURCES = lib/fortran/timebook_comm.c
nodist_libtimebook_fortran_la_SOURCES = lib/fortran/timebook.f90
libtimebook_fortran_la_CPPFLAGS = $(SOURCE_CPPFLAGS) $(MPI_CFLAGS)
libtimebook_fortran_la_CFLAGS = $(LIBRARY_CFLAGS)
libtimebook_fortran_la_FCFLAGS = $(GFORTRAN_FLAGS)
libtimebook_fortran_la_LDFLAGS = -version-info 0:0:0 -Wl,-z,defs
libtimebook_fortran_la_LIBADD = libtimebook.la $(MPI_LIBS)
if !WITH_MPI
libtimebook_fortran_la_CPPFLAGS += -DTBK_WITHOUT_MPI
endif

# The compiler writes it into the build folder, as a side effect.
timebook.mod: $(libtimebook_fortran_la_OBJECTS)
	@test -f $@ || { rm -f $(libtimebook_fortran_la_OBJECTS) && \
	  $(MAKE) $(AM_MAKEFLAGS) $(libtimebook_fortran_la_OBJECTS); }
	@touch $@
