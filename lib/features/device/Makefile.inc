pkginclude_HEADERS += include/timebook/device.h
recorder_sources += lib/features/device/cuda.c lib/features/device/cuda.h \
  lib/features/device/cuda_driver.h lib/features/device/pool.c lib/features/device/pool.h \
  lib/features/device/recorder.c
