# The one list of features. Their sections of the report come in this order.
include lib/features/checkpoints/Makefile.inc
include lib/features/waits/Makefile.inc
include lib/features/trace/Makefile.inc
include lib/features/mpi_time/Makefile.inc
include lib/features/openmp/Makefile.inc
include lib/features/steps/Makefile.inc
include lib/features/resources/Makefile.inc
include lib/features/sites/Makefile.inc
include lib/features/traffic/Makefile.inc
include lib/features/sampling/Makefile.inc
include lib/features/series/Makefile.inc
include lib/features/device/Makefile.inc
include lib/features/phases/Makefile.inc
include lib/features/meters/Makefile.inc
include lib/features/coroutines/Makefile.inc
include lib/features/named_frames/Makefile.inc
include lib/features/foreign/Makefile.inc

recorder_sources += lib/features/numbers.h lib/features/recorders.c
viewer_sources += lib/features/viewers.c

# The same list for C. Each feature has a recorder.c, and perhaps a viewer.c.
BUILT_SOURCES += lib/features/list.inc
CLEANFILES += lib/features/list.inc
$(libtimebook_la_OBJECTS) $(lib_libprofile_la_OBJECTS): lib/features/list.inc
lib/features/list.inc: Makefile
	$(AM_V_GEN)$(MKDIR_P) lib/features && \
	  for name in $$(sed -n 's|^include lib/features/\(.*\)/.*|\1|p' $(srcdir)/lib/features/Makefile.inc); do \
	    echo "RECORDER($$name)"; \
	    test ! -f $(srcdir)/lib/features/$$name/viewer.c || echo "VIEWER($$name)"; \
	  done >$@.tmp && { cmp -s $@.tmp $@ && rm $@.tmp || mv $@.tmp $@; }
