#!/bin/sh
# Runs one test program under valgrind, from the build folder. Those that need MPI get 2 ranks.
# Timings and memory mean nothing there, so the result is valgrind's alone.
here=$(dirname "$0")
leaks=full
case $1 in *mpi/*.t) leaks=no ;; esac # MPI keeps memory to the end
set -- ./libtool --mode=execute valgrind -q --error-exitcode=99 --fair-sched=yes --child-silent-after-fork=yes \
    --suppressions="$here/valgrind.supp" --leak-check=$leaks --show-leak-kinds=definite \
    --errors-for-leak-kinds=definite "$1"
[ $leaks = full ] || set -- -n 2 "$@"
log=$(mktemp)
trap 'rm "$log"' EXIT
"$here/../launch" "$@" >"$log" 2>&1
status=$?
echo 1..1
if [ $status -le 1 ] && grep -q '^1\.\.' "$log" && ! grep -q '^==[0-9]*==' "$log"; then
    echo ok 1
else
    echo "not ok 1 - status $status"
    grep -v '^ok' "$log" | head -n 60 >&2
fi
