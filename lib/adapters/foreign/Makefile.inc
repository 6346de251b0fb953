# Modules for `timebook run`, one for each interface. They are built and installed beside its other
# libraries, where lib/adapters/run/Makefile.inc lists them.
foreign_modules = lib/adapters/run/libtimebook-kokkos.la lib/adapters/run/libtimebook-nvtx.la \
  lib/adapters/run/libtimebook-perfstubs.la
EXTRA_DIST += lib/adapters/foreign/handles.h
FOREIGN_CFLAGS = $(LIBRARY_CFLAGS) -fno-plt
FOREIGN_LDFLAGS = -module -shared -avoid-version -Wl,-z,defs -Wl,-z,nodelete
FOREIGN_LIBADD = lib/adapters/run/libtimebook.la -ldl

lib_adapters_run_libtimebook_kokkos_la_CPPFLAGS = $(LIBRARY_CPPFLAGS)
lib_adapters_run_libtimebook_kokkos_la_CFLAGS = $(FOREIGN_CFLAGS)
lib_adapters_run_libtimebook_kokkos_la_LDFLAGS = $(FOREIGN_LDFLAGS)
lib_adapters_run_libtimebook_kokkos_la_LIBADD = $(FOREIGN_LIBADD)
lib_adapters_run_libtimebook_kokkos_la_SOURCES = lib/adapters/foreign/kokkos/interface.h \
  lib/adapters/foreign/kokkos/kernel_names.c lib/adapters/foreign/kokkos/kernel_names.h \
  lib/adapters/foreign/kokkos/tool.c lib/base/buffer.c

lib_adapters_run_libtimebook_nvtx_la_CPPFLAGS = $(LIBRARY_CPPFLAGS)
lib_adapters_run_libtimebook_nvtx_la_CFLAGS = $(FOREIGN_CFLAGS)
lib_adapters_run_libtimebook_nvtx_la_LDFLAGS = $(FOREIGN_LDFLAGS)
lib_adapters_run_libtimebook_nvtx_la_LIBADD = $(FOREIGN_LIBADD)
lib_adapters_run_libtimebook_nvtx_la_SOURCES = lib/adapters/foreign/nvtx/domains.c \
  lib/adapters/foreign/nvtx/domains.h lib/adapters/foreign/nvtx/interface.h \
  lib/adapters/foreign/nvtx/tool.c lib/adapters/foreign/nvtx/wide.c \
  lib/adapters/foreign/nvtx/wide.h lib/base/buffer.c

lib_adapters_run_libtimebook_perfstubs_la_CPPFLAGS = $(LIBRARY_CPPFLAGS)
lib_adapters_run_libtimebook_perfstubs_la_CFLAGS = $(FOREIGN_CFLAGS)
lib_adapters_run_libtimebook_perfstubs_la_LDFLAGS = $(FOREIGN_LDFLAGS)
lib_adapters_run_libtimebook_perfstubs_la_LIBADD = $(FOREIGN_LIBADD)
lib_adapters_run_libtimebook_perfstubs_la_SOURCES = lib/adapters/foreign/perfstubs/interface.h \
  lib/adapters/foreign/perfstubs/tool.c

# This must run in each process before Kokkos starts, so it is part of a preloaded library.
foreign_preloaded_sources = lib/adapters/foreign/kokkos/variables.c lib/adapters/foreign/modules.h
