viewer_sources += lib/analysis/efficiency.c lib/analysis/efficiency.h lib/analysis/json.c \
  lib/analysis/losses.c lib/analysis/losses.h lib/analysis/serialisation.c \
  lib/analysis/serialisation.h
