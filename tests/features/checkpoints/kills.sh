#!/bin/sh
# Kills three ranks at a random moment, and merges what they left. TEST_KILLS says how often.
# shellcheck source=tests/hardening/common.sh
. "$(dirname "$0")/../../hardening/common.sh"
TIMEBOOK_CHECKPOINT_SECONDS=0.005

# Each rank has two inner calls for each step, and up to two of the step that is open.
is_whole='.incomplete and .ranks == 3 and ([.accounts[] | {(.name): .}] | add
    | ((.ASSEMBLE.calls.sum // 0) - 2 * (.INTEGRATION.calls.sum // 0) | . >= 0 and . <= 6)
      and ((map(.self.sum) | add) - 2 * .WHOLE.self.sum | fabs < 1e-9))'

survives() {
    rm -rf books
    started=
    for rank in 0 1 2; do
        in_background books "run $1" $rank 3 1000000000000
        started="$started $!"
    done
    eventually has_files books 3
    sleep "$(awk -v seed="$1$$" 'BEGIN { srand(seed % 1e9); print rand() / 10 }')"
    # shellcheck disable=SC2086 # a list
    kill -9 $started
    killed_at=$(date +%s.%N)
    wait
    jq -r "$killed_at - .run.checkpoint.written" books/run*.json >>lags
    gives 0 merge books -o merged.json && [ ! -s err ] && jq -e "$is_whole" merged.json && gives 0 report merged.json
}

for kill in $(seq "${TEST_KILLS:-10}"); do
    check "kill $kill leaves a whole profile" survives "$kill"
done
sort -g lags | awk '{ lag[NR] = $1 } END { printf "# age of the last checkpoint: median %.3f s, most %.3f s\n", lag[int((NR + 1) / 2)], lag[NR] }'
done_testing
