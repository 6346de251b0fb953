viewer_sources += lib/report/accounts.c lib/report/core_sections.h lib/report/footer.c \
  lib/report/opening.c lib/report/paths.c lib/report/report.c lib/report/report.h \
  lib/report/sentences.c lib/report/sentences.h lib/report/verdict.c lib/report/verdict.h
