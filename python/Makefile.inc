# pip builds the package, against an installed library. make only ships, tests and measures it.
EXTRA_DIST += python/pyproject.toml \
  python/backend/timebook_backend.py python/backend/timebook_compiler.py \
  python/extension/core.h python/extension/errors.c python/extension/frames.c \
  python/extension/module.c python/extension/results.c python/extension/run.c \
  python/src/timebook/__init__.py python/src/timebook/_core.pyi python/src/timebook/_profile.py \
  python/src/timebook/_results.py python/src/timebook/_timed.py python/src/timebook/py.typed
nobase_dist_doc_DATA += docs/python.md mpi-examples/integrate.py

test_scripts += tests/python/package.sh
EXTRA_DIST += tests/python/collect.py tests/python/common.sh tests/python/mixed.py \
  tests/python/solver.c tests/python/solver.f90 tests/python/support.py \
  tests/python/test_dataframe.py tests/python/test_frames.py tests/python/test_load.py \
  tests/python/test_results.py tests/python/test_timed.py

EXTRA_DIST += bench/python.py bench/python.sh bench/python_floor.c
.PHONY: bench-python
bench-python: all
	@$(srcdir)/bench/python.sh
