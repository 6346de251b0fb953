if WITH_COMMAND
if WITH_PMPI
test_scripts += tests/adapters/foreign/interfaces.sh tests/adapters/foreign/nesting.sh \
  tests/adapters/foreign/other_tools.sh tests/adapters/foreign/real_libraries.sh
endif
endif
EXTRA_DIST += tests/adapters/foreign/common.sh tests/adapters/foreign/host.c \
  tests/adapters/foreign/hosts.c tests/adapters/foreign/hosts.h \
  tests/adapters/foreign/kernels.cpp tests/adapters/foreign/other_tool.c \
  tests/adapters/foreign/ranges.c
