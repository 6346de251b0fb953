#!/bin/sh
# Runs one test program under valgrind, from the build folder. Those of tests/mpi get 2 ranks.
# Timings and memory mean nothing there, so the result is valgrind's alone.
here=$(dirname "$0")
set -- ./libtool --mode=execute valgrind -q --error-exitcode=99 --fair-sched=yes --child-silent-after-fork=yes \
    --suppressions="$here/valgrind.supp" --leak-check=full --show-leak-kinds=definite --num-callers=40 "$1"
case $* in *tests/mpi/*) set -- -n 2 "$@" ;; esac
"$here/../launch" "$@" >valgrind.log 2>&1
status=$?
echo 1..1
if [ $status -le 1 ] && grep -q '^1\.\.' valgrind.log && ! grep -q '^==[0-9]*==' valgrind.log; then
    echo ok 1
else
    echo "not ok 1 - status $status"
    grep -v '^ok' valgrind.log | head -n 60 >&2
fi
