if WITH_COMMAND
if WITH_PMPI
test_scripts += tests/adapters/run/habits.sh tests/adapters/run/loading.sh tests/adapters/run/python.sh tests/adapters/run/sessions.sh
test_helpers += tests/adapters/run/awkward tests/adapters/run/sessions
endif
endif
tests_adapters_run_awkward_LDADD = $(MPI_LIBS)
tests_adapters_run_sessions_LDADD = libtimebook.la $(MPI_LIBS)
EXTRA_DIST += tests/adapters/run/common.sh tests/adapters/run/host.c tests/adapters/run/lagging.py tests/adapters/run/solver.c
