"""Timing accounts for MPI simulation codes.

timebook.start_timing()
with timebook.frame("solve"):
    ...
timebook.collect(MPI.COMM_WORLD)
timebook.print_report()
"""

from ._core import Error, frame, reset, set_label, start_timing, step, stop_timing
from ._profile import Profile, load
from ._results import Spread, collect, collected, print_report, read, save
from ._timed import timed

__all__ = [
    "Error",
    "Profile",
    "Spread",
    "collect",
    "collected",
    "frame",
    "load",
    "print_report",
    "read",
    "reset",
    "save",
    "set_label",
    "start_timing",
    "step",
    "stop_timing",
    "timed",
]
