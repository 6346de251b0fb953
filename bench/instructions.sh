#!/bin/sh
# The instructions of a start and a stop, with their loop: what 10 more batches of 30,000 take.
set -eu
if ! command -v valgrind >/dev/null; then
    echo '  instructions: not counted; it needs valgrind'
    exit
fi

count() {
    ./libtool --mode=execute valgrind --tool=callgrind --callgrind-out-file=/dev/null bench/pairs.bench "$1" 2>&1 |
        awk '/Collected/ { print $4 }'
}

echo "$(count 1) $(count 11)" | awk '{
    each = ($2 - $1) / 300000
    printf "  %-52s %7.1f%20s   <= 80 %s\n", "instructions, by callgrind", each, "", (each <= 80 ? "met" : "MISSED")
}'
