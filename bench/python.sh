#!/bin/sh
# Builds the Python package and its floor, and runs python.py. It runs from the build folder.
# shellcheck source=tests/python/common.sh
. "$(dirname "$0")/../tests/python/common.sh"
obstacle=$(obstacle_to_python)
if [ -n "$obstacle" ]; then
    printf '\nPython is left out: %s\n' "$obstacle"
    exit
fi
use_staged_library
install_into site "$source_dir/python" &&
    $CC -O2 -shared -fPIC -I"$(python_headers)" "$source_dir/bench/python_floor.c" -o site/python_floor.so &&
    "$python" "$source_dir/bench/python.py"
