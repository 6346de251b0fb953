#!/bin/sh
# assemble.sh TEMPLATE PART...: writes the page as the byte values of a C array.
#
# The style sheets take the place of the template's line @STYLE@, and the scripts that of @SCRIPT@.
# The scripts become one module, so their imports are dropped and their top-level names must differ.
set -eu
LC_ALL=C
export LC_ALL
template=$1
shift

# Not one pipeline, which would hide a part that cannot be read.
page=$(awk '
    FILENAME ~ /\.css$/ { style = style $0 "\n"; next }
    FILENAME ~ /\.js$/ {
        if (/^import /) importing = 1
        if (importing) { importing = !/;$/; next }
        sub(/^export /, "")
        script = script $0 "\n"
        next
    }
    $0 == "@STYLE@" { printf "%s", style; next }
    $0 == "@SCRIPT@" { printf "%s", script; next }
    { print }' "$@" "$template")
od -A n -v -t u1 <<END | sed 's/ *\([0-9][0-9]*\)/\1,/g'
$page
END
