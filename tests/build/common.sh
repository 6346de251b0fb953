# For tests that compile programs. They work in $scratch, where no compiler meets the build's files.
# shellcheck shell=sh disable=SC2034
# shellcheck source=tests/settings.sh.in
. ./tests/settings.sh
# shellcheck source=tests/support/tap.sh
. "$source_dir/tests/support/tap.sh"
# shellcheck source=tests/build/settings.sh.in
. ./tests/build/settings.sh

build=$PWD
here=$source_dir/tests/build
built_core="-L$build/.libs -Wl,-rpath,$build/.libs -ltimebook"
built_fortran="-L$build/.libs -Wl,--no-as-needed -ltimebook-fortran $built_core"
# MPI's own C++ bindings would need a library of theirs.
MPI_CXXFLAGS="$MPI_CFLAGS -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX"
unset MAKEFLAGS MAKELEVEL

cd "$scratch" || exit 1
mkdir tests && cp "$build/tests/settings.sh" tests # for tests/launch

# check_if ANSWER WHAT COMMAND...: checks if configure's answer is yes.
check_if() {
    answer=$1
    shift
    if [ "$answer" = yes ]; then check "$@"; else skip "$1" 'not in this build'; fi
}

# Points libdir, includedir and datadir to an installed tree: the real one in `make installcheck`,
# and otherwise the staged one.
use_installed_tree() {
    if [ -n "${TEST_INSTALLED:-}" ]; then
        root=${DESTDIR:-}
    else
        root=$build/tests/staged
        make -s -C "$build" tests/staged.stamp >&2 || exit 1
    fi
    prefix=$root$prefix libdir=$root$libdir includedir=$root$includedir datadir=$root$datadir
    export PKG_CONFIG_PATH="$libdir/pkgconfig"
}

pkg_config() {
    if [ -n "$root" ]; then
        set -- --define-variable=libdir="$libdir" --define-variable=includedir="$includedir" "$@"
    fi
    pkg-config "$@"
}

# cmake_build SOURCE-FOLDER BUILD-FOLDER [ARGUMENT...]: with this build's compilers.
cmake_build() {
    project=$1 folder=$2
    shift 2
    export CC CFLAGS CXX CXXFLAGS FC LDFLAGS
    FFLAGS=$FCFLAGS cmake -S "$project" -B "$folder" "$@" && cmake --build "$folder"
}
