if WITH_COMMAND
if WITH_PMPI
if WITH_OPENMP
test_scripts += tests/adapters/openmp/figures.sh tests/adapters/openmp/hybrid.sh \
  tests/adapters/openmp/runtimes.sh
endif
endif
endif
EXTRA_DIST += tests/adapters/openmp/common.sh tests/adapters/openmp/constructs.c \
  tests/adapters/openmp/host.c tests/adapters/openmp/loops.f90 tests/adapters/openmp/plug_in.c \
  tests/adapters/openmp/ranks.c tests/adapters/openmp/shapes.c tests/adapters/openmp/tool.c \
  tests/adapters/openmp/work.h
