# Installs the Python package in $scratch, for the tests and the benchmark. PYTHON_WITH_MPI may name
# a Python whose own mpiexec lies beside it, and PYTHON any other.
# shellcheck shell=sh
# shellcheck source=tests/build/common.sh
. ./tests/settings.sh && . "$source_dir/tests/build/common.sh"

python=${PYTHON_WITH_MPI:-${PYTHON:-/usr/bin/python3}}
[ -z "${PYTHON_WITH_MPI:-}" ] || export TEST_MPIEXEC="${python%/*}/mpiexec"
export CC PYTHONPATH="$scratch/site" PYTHONDONTWRITEBYTECODE=1
export PIP_CONFIG_FILE=/dev/null PIP_ROOT_USER_ACTION=ignore

has_module() {
    "$python" -c "import importlib.util as u; raise SystemExit(not u.find_spec('$1'))"
}

# Prints why the package cannot be built here, or nothing.
obstacle_to_python() {
    case "$CFLAGS $LDFLAGS" in *-fsanitize*) echo 'Python lacks the sanitizer' && return ;; esac
    if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 10))' 2>/dev/null; then
        echo 'no Python 3.10 or later'
    elif [ ! -e "$(python_headers)/Python.h" ]; then
        echo 'no headers of Python'
    elif ! has_module pip; then
        echo 'no pip'
    elif [ ! -e "$build/.libs/libtimebook.so" ]; then
        echo 'no shared library'
    elif [ "$with_mpi" != no ] && [ "$with_pmpi" != yes ]; then
        echo 'built with --disable-pmpi'
    fi
}

python_headers() {
    "$python" -c 'import sysconfig; print(sysconfig.get_path("include"))'
}

# The staged .pc file names the folders of a real installation.
use_staged_library() {
    use_installed_tree
    mkdir pkgconfig
    sed "s|^libdir=.*|libdir=$libdir|; s|^includedir=.*|includedir=$includedir|" \
        "$libdir/pkgconfig/timebook.pc" >pkgconfig/timebook.pc
    export PKG_CONFIG_PATH="$scratch/pkgconfig"
}

# install_into FOLDER SOURCE: with no network.
install_into() {
    "$python" -m pip --disable-pip-version-check install -q --no-index --no-cache-dir --target "$@"
}
