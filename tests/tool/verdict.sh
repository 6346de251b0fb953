#!/bin/sh
# shellcheck source=tests/tool/common.sh
. "$(dirname "$0")/common.sh"
needs_preloading
planted=$build/tests/tool/planted

verdict_in() {
    sed -n '/^Verdict/,/^\(Parallel\|$\)/p' "$1" | sed '$d' | tr -s '\n ' '  '
}

# says FAULT PATTERN: the whole verdict.
says() {
    ranks_run 4 timebook run -o "$1.json" -- "$planted" "$1" && verdict_in err | grep -E "^Verdict: $2 \$"
}

without_library() {
    ranks_run 4 "$planted" slow && verdict_in out | grep '^Verdict: Self times exceed .* cannot tell work from waiting: .* timebook run\. $' &&
        ! verdict_in out | grep -E 'halo|solve'
}

too_short() {
    ranks_run 1 "$planted" short real && verdict_in out | grep 'tiny is so short, at .* that timing distorts it'
}

shares_a_core() {
    core=$(taskset -cp $$ | sed 's/.*: //; s/[-,].*//')
    ranks_run 3 taskset -c "$core" timebook run -- "$build/mpi-examples/heat" --size 400 --steps 300 && grep '^Ranks had no core for' err
}

own_profile_stays() {
    says balanced 'Nothing stands out\.' && grep -E '^solve +4 +20 ' out && grep -E '^solve +4 +40 ' err
}

waits_in_own_collectives() {
    says apart,balancer 'The work in solve is uneven: rank 0 .*' &&
        jq -e '(.efficiency.load_balance * 1e6 | round) == 5e5 and .mpi == []' apart,balancer.json
}

uneven='The work in solve is uneven: rank 2 on [^ ]+ takes 480 ms, against 240 ms on average, and balancing it would save about 240 ms \(.0% of the run\)\.'
bound='The run is bound by communication: it takes [0-9.]* .?s \(..% of the run\), above all MPI_Bcast in'
check 'one slow rank' says slow "$uneven"
check 'a slow rank that rotates' says rotating 'Ranks wait 240 ms \(50% of the run\) for a slow rank that keeps changing, [a-z ]*; most work is in solve\.'
check 'a serial section' says serial 'The work in output is uneven: rank 0 on [^ ]+ does it alone, as a serial section, .* 150 ms \(42% of the run\)\.'
check 'latency-bound messages' says latency "$bound dot\\."
check 'a slow network, whose calls are long but all alike' says network "$bound halo\\."
check 'ranks that take turns are not bound by communication' says turns 'Ranks wait .* keeps changing, [a-z; ]*\.'
check 'nobody waits for work that was not done' says stalls 'MPI calls take .* cannot tell .*'
check 'stalls among many small messages are communication' says stalls,latency,idle "$bound dot\\."
check 'two accounts that offset each other' says offset,slow 'The work in particles \(most on rank 0 .*\) and in solve \(most on rank 2 .*\) is uneven, and balancing both would save about 190 ms .*'
check 'or three' says offset,slow,third 'The work in particles .*, in solve .* and in chemistry .* balancing them .*'
check 'coupled solvers may hide a slow rank that rotates' says coupled,rotating 'The work in .*, unless ranks wait for a slow rank that keeps changing: the figures cannot tell\.'
check 'a rank that is slow in every account' says everywhere 'The work in many accounts, above all a, is uneven: rank 1 .* save about 300 ms .*'
check 'the time between polls is not blamed' says apart,spinning 'The work in solve is uneven: rank 0 on [^ ]+ takes 480 ms, against 240 ms on average, [a-z ]* 170 ms \(35% of the run\)\.'
check "nor is waiting in timebook's own collectives" waits_in_own_collectives
check 'which are named if they bind the run' says apart,balancer,costly ".*bound by communication: .* above all timebook's own collectives\..*"
check 'polling, where the figures cannot decide' says polling 'MPI calls take .* cannot tell whether that is waiting or transfer\.'
check 'time in MISC' says unaccounted '240 ms \(60% of the run\) is unaccounted in MISC: [a-z ]*\.'
check 'ranks with different but equal work get no complaint' says coupled 'Nothing stands out\.'
check "nor does a balanced run, whose own collected profile is left alone" own_profile_stays
check 'findings come largest first' says serial,unaccounted,latency '240 ms .* MISC: .*\. The run is bound .* 160 ms .*\. The work in output .* 150 ms .*\.'
check 'without the library, no account is blamed' without_library
if [ -e /proc/self/schedstat ]; then
    check 'ranks that share a core are told so' shares_a_core
fi
check 'an account that timing distorts' too_short

check 'the file gives the same verdict' shows '^Verdict: The work in solve is uneven: rank 2' report slow.json
jq 'del(.sheets)' slow.json >bare.json
check 'also without its list of sheets' shows '^Verdict: The work in solve is uneven: rank 2' report bare.json
check 'and has the efficiencies' jq -e '.efficiency | (.load_balance * 1e9 | round) == 5e8 and .communication > 0.999' slow.json
check 'so has CSV' shows '^4,0\.(50*1?|49*),0\.999' export --format csv --sheet efficiency slow.json
check 'which also has the calls' shows '^"halo","MPI_Bcast",4,40,' export --format csv --sheet mpi slow.json
check 'and the verdict' shows '^"The work in solve is uneven' export --format csv --sheet verdict slow.json
check 'diff compares the calls' shows '^halo / MPI_Bcast +240 ms +200 us ' diff slow.json balanced.json
check 'the efficiencies' shows '^load_balance +50.0% +100.0% ' diff slow.json balanced.json
check 'and the verdicts' shows '^Verdict after: Nothing stands out' diff slow.json balanced.json
ranks_run 2 timebook run -o two.json -- "$planted" balanced >/dev/null
check 'scaling points from the waiting to its cause' shows '^Most of that is in MPI calls, which may be waiting for solve: its work takes 320 ms' scaling --weak two.json slow.json
check 'the page has all of it' shows '"title":"MPI calls"' html slow.json
done_testing
