#!/bin/sh
# TIMEBOOK_TRACE, and the commands that read its folder.
# shellcheck disable=SC2016 # the variables are jq's
# shellcheck source=tests/hardening/common.sh
. "$(dirname "$0")/../../hardening/common.sh"
traced=$build/tests/features/trace/traced

# exports FILTER ARGUMENT...: in the filter, slices(NAME) gives the slices of that name.
exports() {
    filter=$1
    shift
    timebook export --format perfetto "$@" >out && jq -e "def slices(\$name): [.traceEvents[] | select(.ph == \"X\" and (.name | test(\$name)))];
        def arrows: [.traceEvents[] | select(.id)] | group_by(.id) | map(select(length == 2) | sort_by(.ph));
        $filter" out
}
in_order='.otherData.clock_error_seconds as $error | $error != null and (arrows | length == 60 and all(.[0].ts - .[1].ts >= -1e6 * $error))'

ranks_run 3 TIMEBOOK_TRACE=whole "$traced" 20 5 >/dev/null
check 'every frame, call and step is there' exports \
    '[slices("^flux$", "^halo$", "^MPI_Waitall$", "^step ") | length] == [300, 60, 60, 60] and (slices("gap") | length) == 0' whole
check 'a process for each rank, and a track for each thread' exports '(slices("flux") | map(.pid) | unique | length) == 3
    and (slices("^helper <\"&>$|flux") | map(.tid) | unique | length) == 6' whole
check 'calls have their peer, tag and bytes' exports 'slices("MPI_Isend") | all(.args.tag == 5 and .args.bytes == 32) and (map(.args.peer) | unique) == [0, 1, 2]' whole
check 'each message has an arrow, also to any source' exports "$in_order" whole
check 'times agree with the profile' exports "slices(\"stall\")[0].dur / 1e6 / $(jq '.accounts[] | select(.name == "stall") | .self.max' traced.json) - 1 | fabs < 0.001" whole
check 'ranks and steps can be chosen' exports '(slices("^step 7$") | length) == 2 and (slices("^step (1|15)$") | length) == 0' --ranks 1-2 --steps 7 whole
check 'but not absent ones' refuses 'whole: the trace has none of the steps 90-99' export --format perfetto --steps 90-99 whole
check 'the page has a typical step and the longest' shows '"title":"The longest step: step [78], ' html traced.json --trace whole
check "but not from another run's trace" refuses 'whole: (no run|its run has)' html run.json --trace whole

ranks_run 3 TIMEBOOK_TRACE=skewed "$traced" 20 5 skew >/dev/null
check 'with skewed clocks, no message arrives before it was sent' exports "$in_order and .otherData.clock_error_seconds < 0.1" skewed

ranks_run 2 TIMEBOOK_TRACE=long TIMEBOOK_TRACE_MB=0.2 TIMEBOOK_TRACE_STEPS=500-502 TIMEBOOK_TRACE_RANKS=1 "$traced" 1000 500 >/dev/null
check 'a long run stays within its size, on the chosen rank' test "$(cat long/*.events | wc -c)" -le 200000
check 'and keeps its start, the chosen steps and its end, with gaps between' exports \
    '(slices("^step (1|500|501|502|999)$") | length) == 5 and (slices("^step (300|700)$") | length) == 0 and (slices("gap") | length) == 2' long

ranks_run 2 TIMEBOOK_TRACE=killed TIMEBOOK_CHECKPOINT=books "$traced" 20 5 hang >/dev/null &
eventually exports 'slices("stuck") | length == 2' killed
jq .run.checkpoint.pid killed/*.trace | xargs kill -9
wait
check 'with checkpoints, the latest events survive kill -9' exports '(slices("^step 19$") | length) == 2 and (slices("stuck") | all(.args.still_open))' killed

cp skewed/* whole
check 'runs are not mixed' exports 'slices("flux") | length == 300' whole

touch plain
ranks_run 2 TIMEBOOK_TRACE=plain/x "$traced" 20 5 >/dev/null
check 'a folder that cannot be written does no harm' test $? = 0

# A limit on the size of files stands for a full disk. It is set late, since MPI needs large files.
ranks_run 2 TIMEBOOK_TRACE=full "$traced" 1000 500 full >/dev/null
check 'nor does a full disk' test $? = 0
check 'whose trace is read as far as it got' exports '(slices("^step 1$") | length) == 2 and (slices("^step 999$") | length) == 0' full
done_testing
