#!/bin/sh
# Holds the libraries in the build folder to the released interface, which may only grow. With
# --update it then records them as that. The baseline is of x86-64, Open MPI and -g.
set -eu
here=$(dirname "$0")
for library in libtimebook libtimebook-probe libtimebook-fortran libtimebook-gptl; do
    abidw --headers-dir "$here/../../include" --drop-private-types --drop-undefined-syms \
        --suppressions "$here/private.abignore" --no-show-locs --short-locs --no-comp-dir-path \
        --no-corpus-path --no-elf-needed --type-id-style hash ".libs/$library.so" >"$library.abi"
    abidiff --no-added-syms --suppressions "$here/private.abignore" "$here/$library.abi" "$library.abi"
    [ "${1:-}" != --update ] || cp "$library.abi" "$here"
    rm "$library.abi"
    echo "$library keeps its interface"
done
