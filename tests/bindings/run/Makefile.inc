if WITH_COMMAND
if WITH_PMPI
test_scripts += tests/bindings/run/endings.sh tests/bindings/run/files.sh tests/bindings/run/habits.sh \
  tests/bindings/run/loading.sh tests/bindings/run/python.sh tests/bindings/run/sessions.sh
test_scripts += tests/bindings/run/any_mpi.sh tests/bindings/run/strangers.sh tests/bindings/run/site.sh
test_helpers += tests/bindings/run/awkward tests/bindings/run/ending tests/bindings/run/own_clock \
  tests/bindings/run/calm tests/bindings/run/sessions
else
if WITH_RUN
test_scripts += tests/bindings/run/finds_mpi.sh
endif
endif
endif
tests_bindings_run_awkward_LDADD = $(MPI_LIBS)
tests_bindings_run_calm_LDADD = $(MPI_LIBS)
tests_bindings_run_ending_LDADD = $(MPI_LIBS)
tests_bindings_run_own_clock_LDADD = libtimebook.la
tests_bindings_run_sessions_LDADD = libtimebook.la $(MPI_LIBS)
EXTRA_DIST += tests/bindings/run/busy.c tests/bindings/run/common.sh tests/bindings/run/host.c \
  tests/bindings/run/lagging.py tests/bindings/run/solver.c
EXTRA_DIST += tests/bindings/run/exchanges.c tests/bindings/run/families.c tests/bindings/run/reducing.py \
  tests/bindings/run/stub.c tests/bindings/run/throwing.cpp
EXTRA_DIST += tests/bindings/run/accounts_alone.c tests/bindings/run/finds_mpi.sh
