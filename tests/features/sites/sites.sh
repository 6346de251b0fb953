#!/bin/sh
# The places of MPI calls, in programs that are built in several ways.
# shellcheck source=tests/tool/common.sh disable=SC2086,SC2016 # flags are lists, and jq has variables
. "$(dirname "$0")/../../tool/common.sh"
needs_preloading
[ "$with_probe" = yes ] || skip_all 'built without libdw'
late=$source_dir/tests/features/sites/late.c

runs() {
    ranks_run 2 timebook run -o run.json -- ./program
}

# has_sites FUNCTION CALLER CALLS SOURCE...: on both ranks, and no others of that function.
has_sites() {
    function=$1 caller=$2 calls=$3
    shift 3
    jq -e --arg function "$function" --arg caller "$caller" --argjson calls "$calls" '
        [.sites[] | select(.function == $function)] | debug
        | all(.ranks == 2 and .calls.avg == $calls and (.caller | test($caller))) and (map(.source) | sort) == ($ARGS.positional | sort)' \
        run.json --args "$@"
}

line_of() {
    echo "$(basename "$1"):$(grep -n "$2" "$1" | cut -d: -f1)"
}

in_c() {
    $MPICC -g "$@" "$late" -o program && runs &&
        has_sites MPI_Allreduce '^meet$' 10 "$(line_of "$late" 'the first ')" "$(line_of "$late" 'the second')"
}

names_the_late_rank() {
    grep -E "^meet \($(line_of "$late" 'the first ')\) +MPI_Allreduce +([^ ]+ +)?10 .* rank 1\$" err &&
        jq -e '.work[] | select(.account == "WHOLE") | .work_by_rank[1] > 0.29 and .work_by_rank[1] > .work_by_rank[0]' run.json &&
        timebook report --full run.json | grep '^Slowest ranks: rank 1 '
}

stripped() {
    $MPICC -O1 -s -fPIE -pie "$late" -o program && runs &&
        jq -e '.sites | length == 2 and all(.ranks == 2 and .caller == "" and (.source | test("^program\\+0x[0-9a-f]+$")))' run.json
}

# Each rank loads it at another address.
in_library() {
    $MPICC -g -shared -fPIC -DLIBRARY "$late" -o liblate.so && sed '/^int meet.*[^;]$/,/^}/d' "$late" >main.c &&
        $MPICC main.c "$scratch/liblate.so" -o program && runs &&
        has_sites MPI_Allreduce '^meet$' 10 "$(line_of "$late" 'the first ')" "$(line_of "$late" 'the second')"
}

in_fortran() {
    cat >sums.f90 <<END
program sums
  $1
  integer :: ierr, i, x = 1, y
  call MPI_Init(ierr)
  do i = 1, 7
    call MPI_Allreduce(x, y, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, ierr)
    call MPI_Allreduce(x, y, 1, MPI_INTEGER, MPI_MAX, MPI_COMM_WORLD, ierr)
  end do
  call MPI_Finalize(ierr)
end
END
    "$fortran" -g sums.f90 -o program && runs && has_sites MPI_Allreduce 'MAIN|sums' 7 sums.f90:6 sums.f90:7
}

write_cxx() {
    cat >sums.cpp <<'END'
#include <mpi.h>
int main() {
    MPI::Init();
    const MPI::Comm *volatile comm = &MPI::COMM_WORLD;
    MPI::Intracomm own(MPI_COMM_WORLD);
    for (volatile int i = 0; i < 7; i++) {
        comm->Barrier();
        own.Barrier();
    }
    MPI::Finalize();
}
END
}

in_cxx() {
    "$cxx" -g "$@" sums.cpp -o program && runs && has_sites MPI_Barrier '^main$' 7 sums.cpp:7 sums.cpp:8
}

check 'two calls of one function are two sites, with function and line' in_c -O0
check 'the report names the rank that waited least, and the slowest by work' names_the_late_rank
check 'a function that is inlined keeps its name' in_c -O2 -fwhole-program
check 'a stripped program has module and offset' stripped
check "a library's sites match across ranks" in_library

fortran=$(echo "$MPICC" | sed 's,mpicc\([^/]*\)$,mpif90\1,')
if echo 'use mpi_f08; end' >probe.f90 && "$fortran" -fsyntax-only probe.f90 2>/dev/null; then
    check "the site is the user's code, behind use mpi" in_fortran 'use mpi'
    check 'and behind use mpi_f08' in_fortran 'use mpi_f08'
else
    skip "the site is the user's Fortran code" "no working $fortran"
fi

cxx=$(echo "$MPICC" | sed 's,mpicc\([^/]*\)$,mpicxx\1,')
if write_cxx && "$cxx" -fsyntax-only sums.cpp 2>/dev/null; then
    check 'and behind the C++ binding' in_cxx -O0
    check 'also where that is inlined' in_cxx -O2
else
    skip 'and behind the C++ binding' 'this MPI has none'
fi
done_testing
