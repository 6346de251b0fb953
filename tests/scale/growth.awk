# From the "# cost" lines of one workload, in rising order of ranks: a table, and whether time and
# bytes grow as log P. If not it fails, and if so it projects them.
#
#   awk -v workload=NAME -f growth.awk FILE...

BEGIN {
    # Below this the rows themselves grow, since each has a figure for up to 64 groups of ranks.
    FULL_ROWS = 64
    TOLERANCE = 0.02
    PROJECTED = 2 ^ 20
    printf "%s rows\n%10s %12s %18s\n", workload, "ranks", "time, us", "into rank 0, B"
}

$1 == "#" && $2 == "cost" && $3 == workload {
    printf "%10d %12.1f %18d\n", $4, $5 * 1e6, $6
    if ($4 >= FULL_ROWS) {
        doublings[++count] = log2($4)
        microseconds[count] = $5 * 1e6
        bytes[count] = $6
    }
}

function log2(number) {
    return log(number) / log(2)
}

function per_doubling(values, from, to) {
    return (values[to] - values[from]) / (doublings[to] - doublings[from])
}

# Every doubling of the ranks adds the same amount.
function is_logarithmic(values,    mean, i, error) {
    mean = per_doubling(values, 1, count)
    for (i = 1; i < count; i++) {
        error = per_doubling(values, i, i + 1) - mean
        if (mean <= 0 || error > TOLERANCE * mean || -error > TOLERANCE * mean)
            return 0
    }
    return 1
}

function projection(values) {
    return values[count] + (log2(PROJECTED) - doublings[count]) * per_doubling(values, 1, count)
}

END {
    if (count < 3) {
        print "Too few runs to tell how the cost grows."
        exit 3
    }
    if (!is_logarithmic(microseconds))
        print "Time does not grow as log P."
    if (!is_logarithmic(bytes))
        print "Bytes do not grow as log P."
    if (!is_logarithmic(microseconds) || !is_logarithmic(bytes))
        exit 1
    printf "%10d %12.1f %18d   (a projection)\n", PROJECTED, projection(microseconds), projection(bytes)
    printf "Each doubling adds %.1f us and %d B.\n", per_doubling(microseconds, 1, count),
        per_doubling(bytes, 1, count) + 0.5
}
