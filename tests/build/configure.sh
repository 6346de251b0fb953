#!/bin/sh
# Optional parts: left out if missing, unless they were asked for.
# shellcheck source=tests/build/common.sh
. "$(dirname "$0")/common.sh"
[ ! -e "$source_dir/config.status" ] || skip_all 'the source folder is configured'

# On a machine that has none of them.
configure_bare() {
    env -u MPI_CFLAGS -u MPI_LIBS PKG_CONFIG_PATH= PKG_CONFIG_LIBDIR="$scratch" "$source_dir/configure" -C \
        --disable-dependency-tracking CC="$CC" FC=false CXX=false MPICC=false "$@" >out 2>&1
}

summary_names_what_is_missing() {
    configure_bare --without-mpi
    tail -n 17 out
    grep -E '^  MPI +no$' out && grep -E '^  pmpi +no$' out &&
        for part in Fortran 'C\+\+ example' command probe PAPI; do
            grep -E "^  $part +no \(.* is missing\)$" out || return
        done
}

# refuses MESSAGE ARGUMENT...
refuses() {
    message=$1
    shift
    ! configure_bare "$@" && tail -n 5 out && grep "error: .*$message" out
}

check 'the summary names what is missing' summary_names_what_is_missing
check '--enable-fortran stops without a compiler' refuses 'Fortran 2008 compiler' --without-mpi --enable-fortran
check '--enable-cxx too' refuses 'C++11 compiler' --without-mpi --enable-cxx
check '--enable-command stops without Jansson' refuses Jansson --without-mpi --enable-command
check '--enable-pmpi stops without MPI' refuses 'needs MPI' --without-mpi --enable-pmpi
check '--enable-probe stops without libdw' refuses libdw --without-mpi --enable-probe
check '--enable-papi stops without PAPI' refuses 'need PAPI' --without-mpi --enable-papi
if [ -n "$MPI_LIBS" ]; then
    check 'MPI is needed unless it is declined' refuses 'cannot build an MPI program'
fi
done_testing
