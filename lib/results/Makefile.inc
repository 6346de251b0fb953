recorder_sources += lib/results/errors.c lib/results/results.c lib/results/results.h
