ACLOCAL_AMFLAGS = -I m4

# The defaults are the tests'. All else names these two.
SOURCE_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/include -iquote $(srcdir)/lib
SOURCE_CFLAGS = $(AM_CFLAGS) $(STRICT_CFLAGS)
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = timebook.pc

EXTRA_DIST = README quickstart
BUILT_SOURCES =
noinst_PROGRAMS =
EXTRA_PROGRAMS =
CLEANFILES = $(EXTRA_PROGRAMS)

include lib/Makefile.inc
include lib/probe/Makefile.inc
include tool/Makefile.inc
include mpi-examples/Makefile.inc
include tests/Makefile.inc
include bench/Makefile.inc
include docs/Makefile.inc
