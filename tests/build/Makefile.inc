test_scripts += tests/build/aarch64.sh tests/build/examples.sh tests/build/interface.sh \
  tests/build/variants.sh
EXTRA_DIST += tests/build/client.c
