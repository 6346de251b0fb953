ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/include -iquote $(srcdir)/lib
LANGUAGE_CFLAGS = -std=c11 -pthread -Wall -Wextra
AM_CFLAGS = $(LANGUAGE_CFLAGS) $(STRICT_CFLAGS)

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = timebook.pc

dist_doc_DATA = README.md
EXTRA_DIST = quickstart
noinst_PROGRAMS =
EXTRA_PROGRAMS =
CLEANFILES = $(EXTRA_PROGRAMS)

include lib/Makefile.inc
include mpi-examples/Makefile.inc
include tests/Makefile.inc
include bench/Makefile.inc
