#!/bin/sh
# 64 real ranks, however few the cores.
exec "$(dirname "$0")/../launch" -n 64 tests/scale/real equal different unique
