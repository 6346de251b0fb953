if WITH_MPI
pkginclude_HEADERS += include/timebook/mpi.h
noinst_LTLIBRARIES += lib/libcollect.la
libtimebook_la_LIBADD += lib/libcollect.la $(MPI_LIBS)
else
recorder_sources += lib/os/without_mpi.c
endif

# Apart, because lib/adapters/run compiles it a second time.
lib_libcollect_la_CPPFLAGS = $(libtimebook_la_CPPFLAGS)
lib_libcollect_la_CFLAGS = $(LIBRARY_CFLAGS)
lib_libcollect_la_SOURCES = lib/mpi/binding.h lib/mpi/channel.c lib/mpi/channel.h \
  lib/mpi/clocks.c lib/mpi/clocks.h \
  lib/mpi/collect.c lib/mpi/guard.h lib/mpi/job_identity.c lib/mpi/reduce.c lib/mpi/reduce.h \
  lib/mpi/run_protocol.h lib/mpi/run_report.c lib/mpi/run_report.h lib/mpi/speaker.c \
  lib/mpi/speaker.h lib/mpi/versions.h
