#!/bin/sh
# Each public header, in each language and standard.
# shellcheck source=tests/build/common.sh disable=SC2086 # flags are lists
. "$(dirname "$0")/common.sh"

# disabled.h is included for the program.
headers=$(cd "$source_dir/include" && find . -name '*.h' ! -name disabled.h | cut -c3- | sort)
[ "$with_mpi" != no ] || headers=$(echo "$headers" | grep -v '/mpi\.h$')
flags="-fsyntax-only -I$source_dir/include $(echo " $MPI_CXXFLAGS" | sed 's/ -I/ -isystem /g')
    -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wundef -Wcast-qual -Werror"

for header in $headers; do
    printf '#include <%s>\n' "$header" "$header" >"alone_$(basename "$header" .h).c"
done
{
    printf '#include <%s>\n' $headers
    cat <<'END'
int scopes(tbk_account account);
int scopes(tbk_account account)
{
    TBK_SCOPE("outer");
    TBK_SCOPE_AS(account);
    {
        TBK_SCOPE("inner"); TBK_SCOPE("on the same line");
        return tbk_start();
    }
}
END
} >all.c

# compiles COMPILER FLAG...
compiles() {
    "$@" $flags all.c && "$@" $flags -DTBK_DISABLE all.c
}

for compiler in gcc clang g++ clang++; do
    if ! command -v $compiler >/dev/null; then
        skip "$compiler" 'not installed'
        continue
    fi
    case $compiler in
    *++) standards='c++11 c++14 c++17 c++20' language='-x c++ -Wold-style-cast -Wzero-as-null-pointer-constant' ;;
    *) standards='c99 c11' language='-Wstrict-prototypes -Wmissing-prototypes' ;;
    esac
    for standard in $standards; do
        check "$compiler -std=$standard, enabled and disabled" compiles $compiler -std=$standard $language
    done
    check "$compiler: each header alone, and twice" $compiler $language $flags alone_*.c
done
done_testing
