#!/bin/sh
# One program on libtimebook-gptl and, if configure found it, on GPTL. Runs from the build folder.
# Each cost is first divided by the clock reads of its own process, which cancels a change of speed.
set -eu
launch="$(dirname "$0")/../../tests/launch"

printf '\n%-54s %10s %9s %6s\n' "GPTL's calls, relinked" ours GPTL ratio
{
    "$launch" -n 1 bench/gptl/relinked.bench pairs
    [ ! -x bench/gptl.bench ] || "$launch" -n 1 bench/gptl.bench pairs
} | awk '
    BEGIN { split("by handle, one timer;by handle, 100 timers;by name, 100 names of 20 bytes", labels, ";") }
    { cost[NR] = $(NF - 4); over_floor[NR] = $NF }
    END {
        for (row = 1; row <= 3; row++) {
            printf "  %-52s %7.1f ns", labels[row], cost[row]
            if (NR == 6) {
                ratio = over_floor[row] / over_floor[row + 3]
                printf " %6.1f ns %6.2f   < 1 %s", cost[row + 3], ratio, (ratio < 1 ? "met" : "MISSED")
            }
            print ""
        }
        exit NR != 3 && NR != 6
    }'
