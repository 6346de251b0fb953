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
  lib/probe/handler.c lib/probe/handler.h lib/probe/image.c lib/probe/image.h \
  lib/probe/instrumented.c lib/probe/locate.c lib/probe/locate.h lib/probe/lock.c \
  lib/probe/lock.h lib/probe/memo.c lib/probe/memo.h \
  lib/probe/modules.h lib/probe/naming.c lib/probe/naming.h lib/probe/peek.c lib/probe/peek.h \
  lib/probe/preloaded.c lib/probe/ranges.h lib/probe/reentry.c lib/probe/reentry.h \
  lib/probe/sampling.c lib/probe/sampling.h lib/probe/sheets.c lib/probe/sheets.h \
  lib/probe/signals.c lib/probe/signals.h lib/probe/spy.c lib/probe/symbols.c lib/probe/symbols.h \
  lib/probe/timers.c lib/probe/timers.h lib/probe/tree.c lib/probe/tree.h lib/probe/unwind.c \
  lib/probe/unwind.h lib/probe/unwinder.h lib/probe/workspace.c lib/probe/workspace.h

if HAVE_FIND_OBJECT
libtimebook_probe_la_CPPFLAGS += -DHAVE_FIND_OBJECT
libtimebook_probe_la_SOURCES += lib/probe/modules_indexed.c lib/probe/unwinder_libgcc.c
else
libtimebook_probe_la_SOURCES += lib/probe/modules_listed.c
endif

if WITH_LIBUNWIND
libtimebook_probe_la_CPPFLAGS += -DWITH_LIBUNWIND $(LIBUNWIND_CFLAGS)
libtimebook_probe_la_SOURCES += lib/probe/unwinder_libunwind.c
endif
