#!/bin/sh
# Computation takes no simulated time here, so the figures do not depend on the machine.
# shellcheck source=tests/support/tap.sh
. "$(dirname "$0")/../support/tap.sh"
here=$source_dir/tests/scale

# exact LOG RANKS WORKLOAD...
exact() {
    log=$scratch/$1
    shift
    "$here/simulate" "$@" >"$scratch/tap"
    status=$?
    tee -a "$log" <"$scratch/tap"
    [ $status = 0 ] && grep -q '^1\.\.' "$scratch/tap" && ! grep -q '^not ok' "$scratch/tap"
}

# grows_as_log LOG WORKLOAD
grows_as_log() {
    awk -v workload="$2" -f "$here/growth.awk" "$scratch/$1"
}

linear_is_noticed() {
    export SMPI_FLAGS=--cfg=smpi/reduce:flat_tree
    for ranks in 64 128 256; do
        exact linear $ranks equal || return 1
    done
    [ "$(grows_as_log linear equal | grep -c 'not grow as log P')" = 2 ]
}

for ranks in 64 128 256; do
    check "$ranks simulated ranks give exact results" exact binomial $ranks equal different steps
done
check 'with equal rows, time and bytes into rank 0 grow as log P' grows_as_log binomial equal
check 'and with different rows' grows_as_log binomial different
check 'and with steps' grows_as_log binomial steps
check 'a linear reduction would be noticed' linear_is_noticed
check 'on an uneven tree, ranks that each have their own account give exact results' exact uneven 203 unique
done_testing
