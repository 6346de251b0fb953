# From lines of seconds, "PLAIN TIMED", a row with the fastest of each. It takes `label` and `target`.
NR == 1 || $1 < plain { plain = $1 }
NR == 1 || $2 < timed { timed = $2 }
END {
    printf "  %-52s %7.2f ms %6.2f ms %6.3f", label, 1000 * timed, 1000 * plain, timed / plain
    print "  <= " target (timed / plain <= target ? " met" : " MISSED")
}
