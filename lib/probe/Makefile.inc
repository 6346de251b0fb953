if WITH_PROBE
lib_LTLIBRARIES += libtimebook-probe.la
pkginclude_HEADERS += include/timebook/probe.h
pkgconfig_DATA += timebook-probe.pc
endif

# -z now: a signal handler must not run the loader. -z nodelete: nor be unloaded.
libtimebook_probe_la_CPPFLAGS = $(SOURCE_CPPFLAGS) $(LIBDW_CFLAGS)
libtimebook_probe_la_CFLAGS = $(LIBRARY_CFLAGS) -fexceptions -fasynchronous-unwind-tables
libtimebook_probe_la_LDFLAGS = -version-info 0:0:0 -Wl,-z,defs -Wl,-z,nodelete -Wl,-z,now
libtimebook_probe_la_LIBADD = libtimebook.la lib/libprofile.la $(LIBDW_LIBS) -ldl -lrt
libtimebook_probe_la_SOURCES = \
  lib/probe/handler.c lib/probe/handler.h lib/probe/instrumented.c lib/probe/memo.c \
  lib/probe/memo.h lib/probe/naming.c lib/probe/naming.h lib/probe/preloaded.c \
  lib/probe/sampling.c lib/probe/sampling.h lib/probe/sheets.c lib/probe/sheets.h \
  lib/probe/ranges.h lib/probe/signals.c lib/probe/signals.h \
  lib/probe/spy.c lib/probe/symbols.c lib/probe/symbols.h lib/probe/timers.c lib/probe/timers.h \
  lib/probe/tree.c lib/probe/tree.h lib/probe/unwind.c lib/probe/unwind.h
