#!/bin/sh
# Debian's LAMMPS and HPC Challenge, unmodified.
# shellcheck source=tests/tool/common.sh
. "$(dirname "$0")/common.sh"
needs_preloading
for program in lmp hpcc; do
    command -v $program >/dev/null || skip_all "no $program"
    theirs=$(mpi_library_of "$(command -v $program)")
    [ "$theirs" = "$(own_mpi_library)" ] || skip_all "$program is built on another MPI, $theirs"
done

lammps() {
    ranks_run 2 "$@" lmp -in "$source_dir/tests/tool/melt.lmp" -log none -var runs 2 >/dev/null && grep -E '^ +[0-9]+ +[0-9.]+ +-' out
}

lammps_is_unchanged() {
    lammps >expected && lammps timebook run -o lammps.json -- | diff expected - &&
        jq -e '.mpi[] | select(.function == "MPI_Send") | .calls.min > 160 and .bytes.min > 1e6' lammps.json
}

hpcc_results() {
    rm -f hpccoutf.txt
    ranks_run 2 "$@" hpcc >/dev/null && grep -E '^(Success|HPL_(RnormI|XnormI)|MPIFFT_maxErr|PTRANS_residual|MPIRandomAccess_Errors)=' hpccoutf.txt
}

hpcc_is_unchanged() {
    sed 's/^1000 .*Ns/200 Ns/; s/^2 .*Ps/1 Ps/' /usr/share/doc/hpcc/examples/_hpccinf.txt >hpccinf.txt
    hpcc_results >expected && grep Success=1 expected && hpcc_results timebook run -o hpcc.json -- | diff expected - &&
        jq -e '.mpi | length > 15' hpcc.json
}

check "LAMMPS's thermodynamics are unchanged" lammps_is_unchanged
if [ -e /usr/share/doc/hpcc/examples/_hpccinf.txt ]; then
    check "HPC Challenge's residuals are unchanged" hpcc_is_unchanged
else
    skip "HPC Challenge's residuals are unchanged" 'its example input is not installed'
fi
done_testing
