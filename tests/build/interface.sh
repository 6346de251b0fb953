#!/bin/sh
# What the library exports and needs, and programs that are built against an installed copy.
# shellcheck source=tests/support/tap.sh disable=SC2086,SC2046 # flags are lists
. "$(dirname "$0")/../support/tap.sh"
client=$source_dir/tests/build/client.c
strict='-Wall -Wextra -Wpedantic -Wconversion -Werror'

exports_match_headers() {
    headers=$(find "$source_dir/include" -name '*.h' ! -name "$([ "$with_mpi" != no ] || echo mpi.h)")
    sed -n 's/^TBK_API [^(]*\(tbk_[a-z_]*\)(.*/\1/p' $headers | sort -u >"$scratch/declared"
    nm -D --defined-only .libs/libtimebook.so | awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' |
        grep -v '^tbk_private_' | sort | diff "$scratch/declared" -
}

archive_is_prefixed() {
    nm -g --defined-only .libs/libtimebook.a >"$scratch/symbols" &&
        ! awk 'NF == 3 && $3 !~ /^(__odr_asan.)?tbk_/' "$scratch/symbols" | grep .
}

needs_little() {
    readelf -d .libs/libtimebook.so >"$scratch/dynamic" && grep NODELETE "$scratch/dynamic" &&
        ! grep NEEDED "$scratch/dynamic" | grep -Ev '\[(libc|libm|libpthread|ld-linux.*|libmpi.*|lib[a-z]*san)\.so'
}

# builds_and_prints EXPECTED FLAG...
builds_and_prints() {
    expected=$1
    shift
    $CC $CFLAGS $strict "$client" "$@" $LDFLAGS -o "$scratch/client" &&
        LD_LIBRARY_PATH=$libraries "$scratch/client" >"$scratch/out" && [ "$(cat "$scratch/out")" = "$expected" ]
}

computed_scope_is_refused() {
    printf '#include <timebook.h>\nvoid f(const char *name);\nvoid f(const char *name) { (void)name; TBK_SCOPE(NAME); }\n' >"$scratch/scope.c"
    $CC -I"$source_dir/include" -DNAME='"literal"' -fsyntax-only "$scratch/scope.c" &&
        ! $CC -I"$source_dir/include" -DNAME=name -fsyntax-only "$scratch/scope.c"
}

check 'the exports are the calls of the headers' exports_match_headers
check 'every global of the archive starts with tbk_' archive_is_prefixed
check 'the library needs only libc and MPI, and is never unloaded' needs_little
check 'TBK_SCOPE takes literals only' computed_scope_is_refused

check 'it installs' env MAKEFLAGS= make tests/staged.stamp
libraries=$(dirname "$(find "$PWD/tests/staged" -name libtimebook.a)")
flags() {
    PKG_CONFIG_LIBDIR=$libraries/pkgconfig PKG_CONFIG_PATH='' PKG_CONFIG_SYSROOT_DIR=$PWD/tests/staged \
        PKG_CONFIG_ALLOW_SYSTEM_CFLAGS=1 PKG_CONFIG_ALLOW_SYSTEM_LIBS=1 pkg-config "$@" timebook
}
check 'a client builds with pkg-config' builds_and_prints '3 4 3' -std=c99 $(flags --cflags --libs)
check 'and with the archive' builds_and_prints '3 4 3' $(flags --cflags) "$libraries/libtimebook.a" $MPI_LIBS -lm -pthread
check 'TBK_DISABLE needs no library' builds_and_prints '0 0 0' -O0 -DTBK_DISABLE $(flags --cflags)
check 'also in strict ISO C' builds_and_prints '0 0 0' -std=c99 -DTBK_DISABLE $(flags --cflags)
done_testing
