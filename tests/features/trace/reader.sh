#!/bin/sh
# A trace of format version 1, whole and damaged.
# shellcheck disable=SC2016 # the variables are jq's
# shellcheck source=tests/tool/common.sh
. "$(dirname "$0")/../../tool/common.sh"

fresh() {
    rm -rf trace && mkdir trace && cp "$source_dir"/tests/features/trace/version1/rank* trace && chmod u+w trace/*
}

# reads FRAMES GAPS WARNING
reads() {
    timebook export --format perfetto trace >out 2>err && cat err &&
        jq -e "[.traceEvents[].name] | (map(select(. == \"flux\")) | length) $1 and (map(select(test(\"^.gap\"))) | length) $2" out &&
        if [ -n "$3" ]; then grep -- "$3" err; else [ ! -s err ]; fi
}

fresh
check 'it opens whole' reads '== 6000' '== 0' ''
check 'with its calls, steps and arrows' jq -e '[.traceEvents[] | .name + .ph] as $all
    | ["MPI_WaitallX", "step 9X", "messages", "messagef"] | map(. as $name | $all | map(select(. == $name)) | length) == [20, 2, 20, 20]' out
truncate -s 17000 trace/rank1.events
check 'a cut file is read up to the cut' reads '> 3000' '> 0' 'rank1.events: it is .*cut short'
fresh && printf 'xxxx' | dd of=trace/rank1.events bs=1 seek=8400 conv=notrunc 2>/dev/null
check 'a damaged block is a gap' reads '< 6000' '> 0' 'rank1.events: it is damaged'
cp trace/rank0.events trace/rank1.events
check "another rank's events are not taken" reads '== 3000' '== 1' 'no events of this rank'
rm trace/rank1.events
check 'missing events are named' reads '== 3000' '== 1' 'rank1.events: No such file'
echo 'not a trace' >trace/rank1.trace
check 'a foreign head is left out' reads '== 3000' '== 0' 'rank1.trace is left out'
fresh && jq '.trace[0].version = 2' "$source_dir/tests/features/trace/version1/rank1.trace" >trace/rank1.trace
check 'a newer format is refused' refuses 'trace/rank1.trace: its trace format is newer' export --format perfetto trace
check 'and so is a folder without a trace' refuses '.: no trace here' export --format perfetto .
fresh
check 'a full disk is an error' refuses '/dev/full: No space' export --format perfetto trace -o /dev/full
done_testing
