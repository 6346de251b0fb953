"""mixed.py LIBRARY before|after: loads a compiled solver before or after the package."""

import ctypes
import sys

library, order = sys.argv[1:]
if order == "before":
    ctypes.CDLL(library)

from support import call_paths  # noqa: E402

import timebook  # noqa: E402

timebook.start_timing()
callback = ctypes.CFUNCTYPE(None)(timebook.timed("callback")(lambda: None))
with timebook.frame("driver"):
    ctypes.CDLL(library).solve(callback)
paths = call_paths()
assert paths == {"driver": 1, "driver/compiled": 1, "driver/compiled/callback": 1}, paths
