#!/bin/sh
# Resources under timebook run.
# shellcheck source=tests/tool/common.sh
. "$(dirname "$0")/../../tool/common.sh"
needs_preloading
[ -r /proc/thread-self/schedstat ] || skip_all 'this kernel has no counters'
sleeper=$build/tests/features/resources/sleeper

# verdict_has PATTERN [VARIABLE=VALUE]
verdict_has() {
    pattern=$1
    shift
    ranks_run 2 env "$@" timebook run -o run.json -- "$sleeper" && tr -s '\n ' '  ' <err | grep -E " 1\. [^:]*: $pattern"
}

check 'a rank that sleeps is not told to balance its work' verdict_has 'blocked in OUTPUT\. Rank 1 '
check 'the file has its blocked time' jq -e '.resources[] | select(.account == "OUTPUT") | .blocked.max > 0.7 and .blocked.min < 0.1' run.json
check 'TIMEBOOK_RESOURCES=0 switches them off' verdict_has 'uneven work in OUTPUT' TIMEBOOK_RESOURCES=0
done_testing
