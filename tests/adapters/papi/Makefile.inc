if WITH_COMMAND
if WITH_PAPI
test_scripts += tests/adapters/papi/events.sh
endif
endif
EXTRA_DIST += tests/adapters/papi/faults.c
