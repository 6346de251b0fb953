#!/bin/sh
# shellcheck source=tests/tool/common.sh
. "$(dirname "$0")/common.sh"

folded_is_exact() {
    gives 0 export --format folded run.json && diff - out <<'END'
INITIALIZATION;halo 50000000
INITIALIZATION;=SUM(A1)\x3b"<b>"\x0a\xff 2000000
INITIALIZATION;1e5 3000000
step 10000000
step;solve 1300000000
step;solve;halo 285000000
step;halo 100000000
(open) 7000000
OUTPUT 50000000
MISC 40000000
END
}

speedscope_adds_up() {
    gives 0 export --format speedscope run.json -o out.json && [ ! -s out ] && jq -e '
        .shared.frames as $frames | .profiles[0] | (.weights | add) == 1847 and .endValue == 1847 and
        ([.samples, .weights] | transpose | map(select(.[0] | map($frames[.].name) == ["step", "solve", "halo"])) | .[0][1] == 285)' out.json
}

# Its frames have been open for 13,331 us, and the inner one for 13,069 of them.
open_frames_count_once() {
    jq '.open_frames[1].name = ""' "$source_dir/tests/tool/version1_sheets.json" >open.json &&
        gives 0 export --format folded --sheet open_frames open.json &&
        printf 'INTEGRATION 261\nINTEGRATION;(unnamed) 13069\n' | diff - out
}

names_stay_text() {
    gives 0 export --format csv run.json && grep "^\"'=SUM(A1);\"\"<b>\"\"\$" out && grep "^\"'1e5\",4," out
}

check 'CSV has a column for each number' shows '^name,ranks,calls_min,calls_avg,.*,self_stddev,.*,slowest_host,self_by_rank_0,' export --format csv run.json
check 'and a row for each account' shows '^"solve",4,10,10,10,0,40,0,0,1000,1300,1600,223.606797749[0-9]*,5200,0,3,.*,"node1",1000,1200,1400,1600$' export --format csv run.json
check 'a spreadsheet keeps names as text' names_stay_text
profile dates.json 1 MAR1=1 march=1
check 'also those that look like dates' shows "^\"'MAR1\"," export --format csv dates.json
profile escape.json 1 "$(printf 'a\033[2Jb')=1"
check 'a terminal gets no control characters' sh -c "script -qec 'timebook export --format csv escape.json' /dev/null </dev/null | grep -F 'a\\x1b[2Jb'"
check 'a file keeps them' shows "$(printf 'a\033')" export --format csv escape.json
check 'a file without paths gives no stacks' refuses 'dates.json: .* no call tree' export --format folded dates.json
check 'a tree has its parents and paths' shows '^"halo",5,"step > solve > halo",4,' export --format csv --sheet paths run.json
check 'any sheet can be chosen' shows '^"stop without start","OUTPUT",1,1,3$' export --format csv --sheet misuse run.json
jq "$from_the_future" run.json >future.json
check 'also that of a later release' shows '^"solve","cpu",4,.*,1500$' export --format csv --sheet energy future.json
check 'an unknown sheet is refused, with the choices' refuses "--sheet takes accounts, paths, .*, not 'path'" export --format csv --sheet path run.json
check 'folded stacks are microseconds, averaged over all ranks' folded_is_exact
check 'speedscope has the same stacks' speedscope_adds_up
check 'open frames count their time once' open_frames_count_once
check 'and an unnamed one has a name' shows '^\{"name":"\(unnamed\)"\}' export --format speedscope --sheet open_frames open.json
check 'a sheet that was not recorded is refused as that' refuses "run.json: the run did not record the sheet 'probes'" export --format folded --sheet probes run.json
check 'stacks need a tree' refuses '--sheet takes paths' export --format folded --sheet accounts run.json
check 'the format must be given' refuses 'export needs --format' export run.json
done_testing
