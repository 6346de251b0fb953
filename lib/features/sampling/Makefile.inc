recorder_sources += lib/features/sampling/function_frames.c lib/features/sampling/private.h \
  lib/features/sampling/recorder.c
viewer_sources += lib/features/sampling/sheets.c lib/features/sampling/sheets.h \
  lib/features/sampling/view_brief.c lib/features/sampling/view_brief.h \
  lib/features/sampling/viewer.c lib/features/sampling/viewer.h
