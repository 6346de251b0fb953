#!/bin/sh
# The shape of the source: layers, no cycles, and folders that fit a screen. See docs/architecture.md.
# shellcheck source=tests/support/tap.sh
. "$(dirname "$0")/../support/tap.sh"
cd "$source_dir" || exit

layers="$(sed -n 's|^include lib/\(.*\)/Makefile.inc|\1|p' lib/Makefile.inc | xargs) support read write hang trace compare commands"

# Prints "MODULE INCLUDED" for each include. A module is a source file and its header.
includes() {
    find lib tool -name '*.[ch]' -exec awk -F'"' '/^#include ".*\.h"/ { print FILENAME, $2 }' {} + |
        sed 's|^[a-z]*/||; s|\.[ch] | |; s|\.h$||' | awk '$1 != $2' | sort -u
}

# These filters print what is wrong.

against_the_layers() {
    awk -v layers="$layers" '
        function layer_of(module,    i) {
            for (i = 1; i <= count; i++)
                if (index(module, names[i] "/") == 1)
                    return i
            print module, "is in no layer"
        }
        BEGIN { count = split(layers, names, " ") }
        layer_of($1) < layer_of($2)'
}

cycles() {
    { tsort >/dev/null; } 2>&1
}

# none FILTER: it finds nothing in the source, and it does find the made-up lines of standard input.
none() {
    [ -n "$("$1")" ] && ! includes | "$1" | grep .
}

finds_none() {
    filter=$1
    shift
    printf '%s\n' "$@" | none "$filter"
}

folders_are_small() {
    ! find lib tool -name '*.[ch]' -o -name '*.js' -o -name '*.f90' | sed 's|/[^/]*$||' | sort | uniq -c |
        awk '$1 > 32' | grep .
}

check 'no include goes against the layers' finds_none against_the_layers 'record/book features/series/series'
check 'no modules include each other in a cycle' finds_none cycles 'a b' 'b a'
check 'each folder fits a screen' folders_are_small
done_testing
