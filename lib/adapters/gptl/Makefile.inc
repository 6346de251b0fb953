# The Fortran calls are written in C, so the library needs no Fortran compiler or runtime.
lib_LTLIBRARIES += libtimebook-gptl.la
pkgconfig_DATA += packaging/timebook-gptl.pc
libtimebook_gptl_la_CPPFLAGS = $(libtimebook_la_CPPFLAGS)
libtimebook_gptl_la_CFLAGS = $(LIBRARY_CFLAGS) -fno-plt
# -z nodelete: the handler for a thread's end must outlive a dlclose.
libtimebook_gptl_la_LDFLAGS = -version-info 0:0:0 -Wl,-z,defs -Wl,-z,nodelete
libtimebook_gptl_la_LIBADD = libtimebook.la $(MPI_LIBS)
libtimebook_gptl_la_SOURCES = lib/adapters/gptl/events.c lib/adapters/gptl/failures.c \
  lib/adapters/gptl/failures.h lib/adapters/gptl/fortran.c lib/adapters/gptl/fortran.h \
  lib/adapters/gptl/namelist.c lib/adapters/gptl/process.c lib/adapters/gptl/queries.c \
  lib/adapters/gptl/reports.c lib/adapters/gptl/reports.h lib/adapters/gptl/run.c \
  lib/adapters/gptl/run.h lib/adapters/gptl/tables.c lib/adapters/gptl/tables.h \
  lib/adapters/gptl/thread_overhead.c lib/adapters/gptl/timers.c lib/base/index.c

# Folders of their own, where they hide a real GPTL's files only with the flags of timebook-gptl.pc.
gptlincludedir = $(pkgincludedir)/gptl
gptlmoduledir = $(pkglibdir)/gptl
gptlinclude_HEADERS = lib/adapters/gptl/gptl.h lib/adapters/gptl/gptl.inc \
  lib/adapters/gptl/gptl_constants.inc lib/adapters/gptl/gptl.f90

if WITH_MPI
libtimebook_gptl_la_SOURCES += lib/adapters/gptl/collectives.c
gptlinclude_HEADERS += lib/adapters/gptl/gptlmpi.h lib/adapters/gptl/gptlmpi.inc
endif

if WITH_FORTRAN
gptlmodule_DATA = lib/adapters/gptl/gptl.mod
endif
CLEANFILES += lib/adapters/gptl/gptl.mod
# The compiler writes it into the current folder. The object holds no code.
lib/adapters/gptl/gptl.mod: lib/adapters/gptl/gptl.f90 lib/adapters/gptl/gptl_constants.inc
	$(AM_V_GEN)$(MKDIR_P) lib/adapters/gptl && cd lib/adapters/gptl && \
	  $(FC) $(GFORTRAN_FLAGS) $(FCFLAGS) -I'$(abs_srcdir)/lib/adapters/gptl' \
	    -c '$(abs_srcdir)/lib/adapters/gptl/gptl.f90' -o module.$(OBJEXT) && \
	  rm module.$(OBJEXT) && touch gptl.mod
