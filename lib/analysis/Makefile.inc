pkginclude_HEADERS += include/timebook/findings.h
viewer_sources += lib/analysis/communication.c lib/analysis/efficiency.c lib/analysis/efficiency.h \
  lib/analysis/findings.c lib/analysis/findings.h lib/analysis/functions.c \
  lib/analysis/functions.h lib/analysis/gaps.c lib/analysis/idle.c lib/analysis/idle.h \
  lib/analysis/imbalance.c lib/analysis/inquiry.c lib/analysis/inquiry.h lib/analysis/json.c \
  lib/analysis/judge.c lib/analysis/places.c lib/analysis/places.h lib/analysis/resources.c \
  lib/analysis/rules.h lib/analysis/serialisation.c lib/analysis/serialisation.h \
  lib/analysis/slowdown.c lib/analysis/stalls.c lib/analysis/threads.c lib/analysis/uneven_work.c \
  lib/analysis/windows.c lib/analysis/windows.h
