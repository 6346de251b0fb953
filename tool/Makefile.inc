include tool/page/Makefile.inc

if WITH_COMMAND
bin_PROGRAMS = tool/timebook
dist_man1_MANS = tool/timebook.1
BUILT_SOURCES += tool/page/page.inc
endif

tool_timebook_CPPFLAGS = $(SOURCE_CPPFLAGS) $(JANSSON_CFLAGS) -DBINDIR='"$(bindir)"' \
  -DLIBDIR='"$(libdir)"'
tool_timebook_CFLAGS = $(SOURCE_CFLAGS)
tool_timebook_LDADD = lib/libprofile.la $(JANSSON_LIBS)
$(tool_timebook_OBJECTS): tool/page/page.inc
tool_timebook_SOURCES = tool/main.c $(timebook_sources)
if WITH_PROBE
tool_timebook_SOURCES += lib/probe/symbols.c
tool_timebook_CPPFLAGS += -DWITH_LIBDW $(LIBDW_CFLAGS)
tool_timebook_LDADD += $(LIBDW_LIBS) -ldl
endif

# `make fuzz` runs libFuzzer on the reader, and on all that works on what it read.
FUZZ_CC = clang
FUZZ_FLAGS = -max_total_time=60
CLEANFILES += tests/fuzz/reader
.PHONY: fuzz
fuzz: tool/page/page.inc
	$(MKDIR_P) tests/fuzz/corpus
	$(FUZZ_CC) -g -O1 -fsanitize=fuzzer,address,undefined,float-cast-overflow \
	  -fno-sanitize-recover=all -I. $(tool_timebook_CPPFLAGS) -UWITH_LIBDW -iquote $(srcdir)/tool \
	  $(srcdir)/tests/fuzz/reader.c $(srcdir)/lib/profile/*.c $(srcdir)/lib/report/*.c \
	  $$(ls $(srcdir)/tool/*.c | grep -v '_command.c$$\|/main.c$$') $(JANSSON_LIBS) -lm -o tests/fuzz/reader
	cp $(srcdir)/tests/fuzz/seed.json $(srcdir)/tests/tool/version1_sheets.json tests/fuzz/corpus
	tests/fuzz/reader $(FUZZ_FLAGS) -timeout=10 -verbosity=0 -print_final_stats=1 \
	  tests/fuzz/corpus

timebook_sources = \
  tool/command.c tool/command.h tool/csv.c tool/csv.h tool/derived.c tool/derived.h tool/diff.c \
  tool/diff.h tool/diff_command.c tool/export_command.c tool/fields.c tool/fields.h tool/html.c \
  tool/html.h tool/html_command.c tool/matrix.c tool/matrix.h tool/merge_command.c tool/narrow.c \
  tool/narrow.h tool/one_run.c tool/one_run.h tool/parts.c tool/parts.h tool/plot.h \
  tool/rank_list.c tool/rank_list.h tool/read.c tool/read.h tool/read_schema.c tool/read_schema.h \
  tool/report_command.c tool/run_command.c tool/scaling.c tool/scaling.h tool/scaling_command.c \
  tool/series_plots.c tool/series_plots.h tool/significance.c tool/significance.h tool/stacks.c \
  tool/stacks.h tool/status_command.c tool/whereabouts.c tool/whereabouts.h
