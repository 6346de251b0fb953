recorder_sources += lib/features/named_frames/recorder.c
