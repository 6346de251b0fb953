#!/bin/sh
# Programs with odd but legal habits, and launches that are not uniform.
# shellcheck source=tests/bindings/run/common.sh disable=SC2016 # the dollars are for other shells
. "$(dirname "$0")/common.sh"

# gets HABIT CHECK
gets() {
    profiled 2 "$awkward" "$1" && "$2"
}

all_leave() {
    profiled 6 "$awkward" no-finalize
    reports_once && says err 'exited without MPI_Finalize' && ! grep 'Nothing stands out' err &&
        jq -e '.ranks == 6 and (.mpi[] | select(.function == "MPI_Barrier") | .calls.sum == 18)' job.json
}

all_leave_without_file() {
    ranks_run 6 timebook run "$awkward" no-finalize
    reports_once
}

one_aborts() {
    profiled 3 "$awkward" abort 2
    [ $? = 7 ] && reports_once && says err 'Rank 2 called MPI_Abort' && grep '^The profile is incomplete' err &&
        timebook merge --rank 2 job.json.parts -o own.json && jq -e '.mpi[] | select(.function == "MPI_Barrier") | .calls.sum == 3' own.json
}

leaves_data_alone() {
    [ "$(cat data)" = data ] && reports_once
}

saves_in_silence() {
    [ -e data ] && [ ! -s data ] && jq -e '.ranks == 2' job.json
}

counts_wrapped() {
    jq -e '.mpi[] | select(.function == "MPI_Win_fence") | .calls.sum == 4' job.json
}

splits_but_does_not_list() {
    shows_waiting && jq -e '.mpi | map(.function) == ["MPI_Init_thread"]' job.json
}

leaves_attributes_alone() {
    counts_waiting && [ ! -s out ]
}

leaves_out_the_pause() {
    jq -e '(.mpi | map(.function)) == ["MPI_Init_thread", "MPI_Bcast"]' job.json
}

# off_on_one [OPTION]
off_on_one() {
    ranks_run 1 timebook run "$@" -o job.json "$awkward" usual : \
        -n 1 env -C "$scratch" TIMEBOOK_OFF=1 timebook run "$@" -o job.json "$awkward" usual
}

off_is_missing() {
    off_on_one && reports_once && says err 'Rank 1 is missing. It was not timed' && ! grep -E 'efficiency|Nothing stands out' err
}

off_is_not_known() {
    off_on_one --collect && says_not_known
}

# coupled FIRST_OPTIONS SECOND_OPTIONS
coupled() {
    rm -f job.json
    # shellcheck disable=SC2086 # they are lists
    ranks_run 1 timebook run $1 "$awkward" usual : -n 1 env -C "$scratch" timebook run $2 "$awkward" usual
}

one_path() {
    coupled "$@" && counts_waiting
}

two_paths() {
    coupled -ojob.json -oother.json && says err 'Rank 1 is missing. It was not timed, or had another -o' &&
        jq -se 'map(.ranks) == [1, 1]' job.json other.json
}

# with_own_clock FILTER [ARGUMENT]
with_own_clock() {
    program=$build/tests/bindings/run/own_clock
    [ ! -x "${program%/*}/.libs/own_clock" ] || program=${program%/*}/.libs/own_clock
    filter=$1
    shift
    gives 0 run -o job.json "$program" "$@" && jq -e "(.accounts | map(.inclusive.max) | max) as \$whole | $filter" job.json
}

# shellcheck disable=SC2016 # the dollar is Perl's
sleeps_after_reading() {
    gives 0 run --sample off -o job.json perl -e 'open F, "</dev/zero"; sysread F, $_, 9000; select undef, undef, undef, 0.1' &&
        jq -e '.findings | any(.kind == "blocked") and all(.kind != "file i/o")' job.json
}

# A probe has a limit of its own, and would fall into these calls by chance.
needs_little_stack() {
    LD_BIND_NOW=1 ranks_run 1 "$awkward" stack && without=$(cat out) &&
        ranks_run 1 timebook run --sample off -o job.json -- "$awkward" stack &&
        [ "$(cat out)" -le $((without + 4096)) ]
}

check 'an ordinary program shows its waiting' gets usual counts_waiting
check 'without MPI_Finalize, all ranks keep their figures' all_leave
check 'also without -o' all_leave_without_file
check 'so does a rank that aborts early, and its code stays' one_aborts
check 'a file that takes the number of standard error is left alone' gets reuse-stderr leaves_data_alone
check 'even when no copy of standard error is left' gets close-all saves_in_silence
check "calls through the program's own wrapper are counted" gets wrap counts_wrapped
check 'other calls of PMPI_ names are not listed, but are not work' gets pmpi splits_but_does_not_list
check 'calls inside MPI_Finalize are counted, and no attribute is copied' gets attributes leaves_attributes_alone
check 'a thread that drives the simulation is followed, even on a small stack' gets thread counts_waiting
check 'with two such threads, MPI time is not known' gets threads says_not_known
check 'nor is it with --collect and TIMEBOOK_OFF on one rank' off_is_not_known
check 'without --collect, that rank is named as missing' off_is_missing
check 'MPI_Pcontrol halts and resumes timing' gets pcontrol leaves_out_the_pause
check 'two programs of a launch share a profile' one_path -ojob.json -ojob.json
check 'with --collect, -o on the first is enough' one_path '--collect -ojob.json' --collect
check 'a second path is warned of' two_paths
check "a program's clock counts once it starts timing" with_own_clock '$whole == 5 and .run.clock == "tbk_set_clock"' start
check 'and not if it never does' with_own_clock '$whole > 0 and $whole < 5 and .run.clock != "tbk_set_clock"'
check "a wrapper's first call needs at most 4 KiB of stack" needs_little_stack
check 'a wrong return address above an MPI call does no harm' profiled 1 "$awkward" wrong-stack
check 'a few kB do not make a sleep into file I/O' sleeps_after_reading
if [ -r /proc/thread-self/io ]; then
    check 'a run that only computes is interrupted ever more rarely' profiled 1 "$build/tests/bindings/run/calm"
else
    skip 'a run that only computes is interrupted ever more rarely' 'this kernel has no counters'
fi
done_testing
