recorder_sources += lib/features/openmp/names.c lib/features/openmp/names.h \
  lib/features/openmp/private.h lib/features/openmp/recorder.c lib/features/openmp/regions.c \
  lib/features/openmp/regions.h lib/features/openmp/team.c lib/features/openmp/workers.c \
  lib/features/openmp/workers.h
viewer_sources += lib/features/openmp/sheets.c lib/features/openmp/sheets.h \
  lib/features/openmp/viewer.c
