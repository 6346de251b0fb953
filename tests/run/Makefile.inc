if WITH_COMMAND
if WITH_PMPI
test_scripts += tests/run/habits.sh tests/run/loading.sh tests/run/python.sh tests/run/sessions.sh
test_helpers += tests/run/awkward tests/run/sessions
endif
endif
tests_run_awkward_LDADD = $(MPI_LIBS)
tests_run_sessions_LDADD = libtimebook.la $(MPI_LIBS)
EXTRA_DIST += tests/run/common.sh tests/run/host.c tests/run/lagging.py tests/run/solver.c
