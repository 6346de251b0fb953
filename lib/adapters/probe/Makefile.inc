if WITH_PROBE
lib_LTLIBRARIES += libtimebook-probe.la
pkginclude_HEADERS += include/timebook/probe.h
pkgconfig_DATA += packaging/timebook-probe.pc
endif

# -z now: a signal handler must not run the loader. -z nodelete: nor be unloaded.
libtimebook_probe_la_CPPFLAGS = $(LIBRARY_CPPFLAGS) $(LIBDW_CFLAGS)
libtimebook_probe_la_CFLAGS = $(LIBRARY_CFLAGS) -fexceptions -fasynchronous-unwind-tables
libtimebook_probe_la_LDFLAGS = -version-info 0:1:0 -Wl,-z,defs -Wl,-z,nodelete -Wl,-z,now
libtimebook_probe_la_LIBADD = libtimebook.la lib/libprofile.la $(LIBDW_LIBS) -ldl -lrt
libtimebook_probe_la_SOURCES = lib/adapters/probe/blocked.c lib/adapters/probe/blocked.h \
  lib/adapters/probe/handler.c lib/adapters/probe/handler.h \
  lib/adapters/probe/instrumented.c lib/adapters/probe/locate.c lib/adapters/probe/locate.h \
  lib/adapters/probe/lock.c lib/adapters/probe/lock.h lib/adapters/probe/naming.c \
  lib/adapters/probe/naming.h lib/adapters/probe/preloaded.c lib/adapters/probe/ranges.h \
  lib/adapters/probe/reentry.c lib/adapters/probe/reentry.h lib/adapters/probe/sampling.c \
  lib/adapters/probe/sampling.h lib/adapters/probe/sheets.c lib/adapters/probe/sheets.h \
  lib/adapters/probe/signals.c lib/adapters/probe/signals.h lib/adapters/probe/spy.c \
  lib/adapters/probe/symbols.c lib/adapters/probe/symbols.h lib/adapters/probe/timers.c \
  lib/adapters/probe/timers.h lib/adapters/probe/tree.c lib/adapters/probe/tree.h \
  lib/adapters/probe/unwinding/image.c lib/adapters/probe/unwinding/image.h \
  lib/adapters/probe/unwinding/memo.c lib/adapters/probe/unwinding/memo.h \
  lib/adapters/probe/unwinding/modules.h lib/adapters/probe/unwinding/peek.c \
  lib/adapters/probe/unwinding/peek.h lib/adapters/probe/unwinding/unwind.c \
  lib/adapters/probe/unwinding/unwind.h lib/adapters/probe/unwinding/unwinder.h \
  lib/adapters/probe/unwinding/workspace.c lib/adapters/probe/unwinding/workspace.h

if HAVE_FIND_OBJECT
libtimebook_probe_la_CPPFLAGS += -DHAVE_FIND_OBJECT
libtimebook_probe_la_SOURCES += lib/adapters/probe/unwinding/modules_indexed.c lib/adapters/probe/unwinding/unwinder_libgcc.c
else
libtimebook_probe_la_SOURCES += lib/adapters/probe/unwinding/modules_listed.c
endif

if WITH_LIBUNWIND
libtimebook_probe_la_CPPFLAGS += -DWITH_LIBUNWIND $(LIBUNWIND_CFLAGS)
libtimebook_probe_la_SOURCES += lib/adapters/probe/unwinding/unwinder_libunwind.c
endif
