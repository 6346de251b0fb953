# Shared only: it finds the program's OpenMP runtime through the loader, and links none itself.
if WITH_OPENMP
lib_LTLIBRARIES += libtimebook-openmp.la
pkgconfig_DATA += packaging/timebook-openmp.pc
endif
libtimebook_openmp_la_CPPFLAGS = $(LIBRARY_CPPFLAGS) $(LIBDW_CFLAGS)
libtimebook_openmp_la_CFLAGS = $(LIBRARY_CFLAGS) -fexceptions -fno-plt
libtimebook_openmp_la_LDFLAGS = -shared -version-info 0:0:0 -Wl,-z,defs -Wl,-z,nodelete
libtimebook_openmp_la_LIBADD = libtimebook.la lib/libprofile.la $(LIBDW_LIBS) -ldl
libtimebook_openmp_la_SOURCES = lib/adapters/openmp/bindings.c lib/adapters/openmp/bindings.h \
  lib/adapters/openmp/entry_points.h lib/adapters/openmp/gomp.c lib/adapters/openmp/names.c \
  lib/adapters/openmp/ompt.c lib/adapters/openmp/ompt.h lib/adapters/openmp/runtime.c \
  lib/adapters/openmp/runtime.h lib/adapters/openmp/tasks.c lib/adapters/openmp/tasks.h
if WITH_PROBE
libtimebook_openmp_la_CPPFLAGS += -DWITH_LIBDW
libtimebook_openmp_la_SOURCES += lib/adapters/probe/symbols.c
endif
if DYNAMIC_TLS
libtimebook_openmp_la_CPPFLAGS += -DTBK_DYNAMIC_TLS
endif
