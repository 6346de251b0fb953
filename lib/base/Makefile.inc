viewer_sources += lib/base/arena.c lib/base/arena.h lib/base/buffer.c lib/base/buffer.h \
  lib/base/features.h lib/base/files.c lib/base/files.h lib/base/growth.c lib/base/growth.h \
  lib/base/index.c lib/base/index.h lib/base/names.c lib/base/names.h lib/base/ranges.c \
  lib/base/ranges.h lib/base/shared.h lib/base/spelling.c lib/base/spelling.h
