"""The collect, on 3 ranks. A failure on any rank ends the job."""

import io
import os
import sys
import threading
import time
import unittest
from pathlib import Path

import timebook

timebook.start_timing()  # before MPI is even loaded

from mpi4py import MPI  # noqa: E402

world = MPI.COMM_WORLD
expect = unittest.TestCase()


def abort(*exception):
    sys.__excepthook__(*exception)
    os._exit(1)


def reduces_to_rank_0():
    timebook.collect(world)
    report = io.StringIO()
    timebook.print_report(report)
    timebook.save(f"rank{world.rank}.json")
    expect.assertEqual(bool(report.getvalue()), world.rank == 0)
    expect.assertEqual(Path(f"rank{world.rank}.json").exists(), world.rank == 0)
    if world.rank == 0:
        spread = timebook.collected("solve", "calls")
        expect.assertAlmostEqual(spread.stddev, (2 / 3) ** 0.5)
        fields = {"min": 1, "avg": 2, "max": 3, "sum": 6, "min_rank": 0, "max_rank": 2, "ranks": 3}
        expect.assertEqual(spread, timebook.Spread(stddev=spread.stddev, **fields))
        expect.assertEqual(timebook.load("rank0.json").ranks, 3)
    else:
        expect.assertRaisesRegex(timebook.Error, "only rank 0", timebook.collected, "solve")


def uses_the_given_communicator():
    part = world.Split(min(world.rank, 1))
    timebook.collect(part)
    if world.rank == 1:
        expect.assertEqual(timebook.collected("solve", "calls").sum, 5)
    bridge = part.Create_intercomm(0, world, 1 if world.rank == 0 else 0)
    expect.assertRaisesRegex(timebook.Error, "intercommunicator", timebook.collect, bridge)
    part.Free()
    expect.assertRaisesRegex(timebook.Error, "was freed", timebook.collect, part)


def releases_the_gil():
    """The other ranks join only once a thread of rank 0 has run during its collect."""
    sign = Path("thread-ran")
    if world.rank == 0:
        threading.Timer(0.5, sign.touch).start()
    deadline = time.monotonic() + 30
    while world.rank > 0 and not sign.exists():
        expect.assertLess(time.monotonic(), deadline, "rank 0 holds the GIL")
        time.sleep(0.01)
    timebook.collect(world)


def keeps_rank_0s_books_after_finalize():
    rank = world.rank
    MPI.Finalize()
    expect.assertRaisesRegex(timebook.Error, "is finalized", timebook.collect, world)
    report = io.StringIO()
    expect.assertRaises(timebook.Error, timebook.print_report, report)
    expect.assertEqual("rank 0 alone" in report.getvalue(), rank == 0)


sys.excepthook = abort
for _ in range(world.rank + 1):
    with timebook.frame("solve"):
        pass
reduces_to_rank_0()
uses_the_given_communicator()
releases_the_gil()
keeps_rank_0s_books_after_finalize()
