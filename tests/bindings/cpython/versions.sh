#!/bin/sh
# Python's frames, on Debian's Python or on each in TEST_PYTHONS. None needs a package.
# shellcheck source=tests/bindings/cpython/common.sh disable=SC2086 # flags are lists
. "$(dirname "$0")/common.sh"
reader=$source_dir/lib/bindings/cpython
$CC -O1 -fPIC -shared "$here/native.c" -o native.so
echo 'sum(i * i for i in range(2000000))' >imported.py

# In place of mpi4py.
mkdir mpi4py
cat >calls.c <<'END'
#include <mpi.h>
int start(void) { return !MPI_Init(0, 0); }
int barrier(void) { return !MPI_Barrier(MPI_COMM_WORLD); }
int end(void) { return !MPI_Finalize(); }
END
$CC $MPI_CFLAGS -fPIC -shared calls.c $MPI_LIBS -o mpi4py/MPI.so

# place FILE COMMENT
place() {
    echo "$1:$(grep -n "# $2\$" "$here/$1" | cut -d: -f1)"
}

has_line() {
    jq -e --arg function "$1" --arg source "$2" \
        '.lines[] | select(.function == $function and .source == $source)' run.json
}

agrees_with_headers() {
    $CC -w -D_GNU_SOURCE -iquote "$source_dir/lib" -I"$(setting INCLUDEPY)" -fPIC -shared "$here/offsets.c" \
        "$reader/interpreter.c" "$reader/layout.c" "$reader/line_table.c" "$source_dir/lib/core/base/image.c" \
        -o offsets.so && "$python" "$here/offsets.py" ./offsets.so
}

samples() {
    sampled "$1" "$here/shapes.py" ./native.so && has_stack '^(.*;)?shapes.py;größe;spin' &&
        has_line größe "$(place shapes.py 'not ASCII')" && has_line spin "$(place shapes.py spinning)" &&
        ! says err 'functions are not named'
}

follows_generators() {
    has_stack 'shapes.py;consume;generate;spin' && has_line generate "$(place shapes.py 'in a generator')" &&
        has_stack 'shapes.py;(Solver\.)?__init__;spin'
}

joins_native_frames() {
    has_stack 'shapes.py;.*;call_back;.*;called_back;spin' && has_line shapes.py "$(place shapes.py 'calling C')" &&
        has_stack 'run;without_the_lock;.*;work$'
}

tells_twins_apart() {
    has_stack 'first_twin;.*;work$' && has_stack 'second_twin;.*;work$'
}

keeps_threads_apart() {
    has_stack 'run;on_thread;spin' && ! grep -E 'shapes.py.*(on_thread|work$)|größe.*work$|lock.*spin' stacks
}

bounds_recursion() {
    has_stack 'shapes.py;recurse;spin' && has_stack '^\(deeper\);recurse;spin'
}

tells_reused_addresses_apart() {
    for number in 10 11 12 13 14 15; do
        has_line "made$number" "made$number.py:$((number + 2))" || return
    done
}

marks_imports() {
    has_stack 'import_module;\(import\);imported.py' && ! grep _find_and_load stacks
}

hides_the_interpreter() {
    has_stack "^\(Python's start and end\)" && ! grep -v PyEval_EvalFrame stacks | grep -E 'Py_(BytesMain|RunMain)'
}

knows_own_functions() {
    [ "$(jq -r '[.origins[] | select(.function | test("^(spin|import_module)$"))] | sort_by(.function) | map(.kind) | join(",")' \
        run.json)" = 'Python,own code' ] &&
        jq -e '.libraries | max_by(.seconds.sum) | .kind == "Python"' run.json
}

finds_call_sites() {
    ranks_run 1 timebook run -o calls.json -- "$python" "$here/calls.py" "$PWD/mpi4py/MPI.so" &&
        jq -r '.sites[] | "\(.caller) \(.source) \(.calls.sum)"' calls.json | sort >sites && {
        seq -f 'made%g made.py:2 1' 10 15
        echo "time_step $(place calls.py 'first call') 5"
        echo "time_step $(place calls.py 'second call') 10"
    } | sort | diff - sites
}

for python in ${TEST_PYTHONS:-/usr/bin/python3}; do
    name=$("$python" -c 'import sys; print("%d.%d" % sys.version_info[:2] + sys.abiflags)') || name=$python
    if [ -n "${TEST_PYTHONS:-}" ] || [ -f "$(setting INCLUDEPY)/Python.h" ]; then
        check "$name: offsets and lines are those of its headers and its own decoder" agrees_with_headers
    else
        skip "$name: offsets and lines" 'no headers'
    fi
    check "$name: functions and lines are named" samples "$python"
    check "$name: also in generators and methods" follows_generators
    check "$name: native frames lie between them" joins_native_frames
    check "$name: callers with the same native frames are told apart" tells_twins_apart
    check "$name: each thread has its own" keeps_threads_apart
    check "$name: deep recursion is cut" bounds_recursion
    check "$name: code at a reused address is told apart" tells_reused_addresses_apart
    check "$name: importing is one frame" marks_imports
    check "$name: and so is the interpreter's own work" hides_the_interpreter
    check "$name: only the script's functions are the user's" knows_own_functions
    check "$name: MPI's call sites are lines" finds_call_sites
done
done_testing
