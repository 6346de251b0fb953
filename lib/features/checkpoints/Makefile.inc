recorder_sources += lib/features/checkpoints/open_frames.c lib/features/checkpoints/open_frames.h \
  lib/features/checkpoints/private.h lib/features/checkpoints/progress.c \
  lib/features/checkpoints/progress.h lib/features/checkpoints/recorder.c \
  lib/features/checkpoints/saver.c lib/features/checkpoints/saver.h \
  lib/features/checkpoints/settings.c lib/features/checkpoints/settings.h \
  lib/features/checkpoints/writer.c lib/features/checkpoints/writer.h
viewer_sources += lib/features/checkpoints/sheets.c lib/features/checkpoints/sheets.h \
  lib/features/checkpoints/viewer.c
