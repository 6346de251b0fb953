"""A model of what the interruptions of `timebook run` cost 4,096 ranks: many_ranks.py [SECONDS]

All ranks of the model wait for each other after every step, so a step is delayed by the most that
any rank loses in it. The interruptions are measured on two real ranks (interrupted.c).

- What comes on a beat, or on both real ranks at once, comes on all ranks of the model. Each host's
  clock shifts it.
- Probes count as on their beat. That takes hosts on which little else runs: a rank that loses its
  core is off the beat for up to 16 probes. The last row holds for hosts on which all ranks are.
- The rest come at random, at the rate measured in those 5 s. Of those within calls, the longest
  twentieth is left out, since the machine's own pauses fall into some.

The steady cost of MPI calls is not in the model. It is the same on any number of ranks.
"""

import bisect
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from typing import NamedTuple

from whole import BUILT, LAUNCH, TIMEBOOK

HOSTS, RANKS = 64, 4096
STEPS = [500_000, 5_000_000]  # all times are nanoseconds
BEAT = 10_161_800
LAG = 250_000  # within which a probe is left alone as on its beat
PHASE = 5_000_000_000
TOGETHER = 10_000_000  # the scheduler gives a helper thread its time in pieces


class Interruption(NamedTuple):
    time: int
    length: int
    kind: str


def measure(seconds):
    """For each real rank, its interruptions. Adjoining ones are joined."""
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=os.getcwd()) as scratch:
        run = [TIMEBOOK, "run", "--quiet", "-o", f"{scratch}/run.json", "--"]
        program = [f"{BUILT}/interrupted.bench", scratch, str(seconds)]
        subprocess.run([*LAUNCH, *run, *program], check=True)
        return [read_list(f"{scratch}/{rank}") for rank in range(2)]


def read_list(path):
    joined, end = [], 0
    with open(path) as file:
        for time, length, kind in map(str.split, file):
            own = Interruption(int(time), int(length), kind)
            if own.time - end < LAG:
                first = joined[-1]
                cause = own if first.kind == "call" else first
                joined[-1] = Interruption(first.time, first.length + own.length, cause.kind)
            else:
                joined.append(own)
            end = own.time + own.length
    return joined


def sort_out(own, other):
    """The interruptions that all ranks share, and the rest."""
    threads = [each.time for each in other if each.kind == "thread"]
    shared, rest = [], {"call": [], "thread": []}
    for each in own:
        nearest = threads[bisect.bisect(threads, each.time - TOGETHER) :][:1]
        if each.kind == "signal" or (each.time + LAG) % BEAT < 2 * LAG:
            shared.append(each._replace(time=each.time + LAG - (each.time + LAG) % BEAT))
        elif each.kind == "thread" and nearest and nearest[0] < each.time + TOGETHER:
            shared.append(each)
        else:
            rest[each.kind].append(each)
    calls = sorted(rest["call"], key=lambda each: each.length)
    return shared, calls[: len(calls) * 19 // 20] + rest["thread"]


def delay_by_shared(lists, step, clock_error):
    delays = Counter()
    for _ in range(HOSTS):
        clock = random.randrange(clock_error)
        for shared, lag in zip(lists * 2, (0, LAG, LAG, 0), strict=True):
            lost = Counter()
            for time, length, _ in shared:
                lost[(time + clock + lag) // step] += length
            delays |= lost
    return sum(delays.values())


def delay_by_rest(rest, step):
    """The mean of the longest in a step, by the chance that no longer one falls into it."""
    none_of_one = (1 - step / PHASE) ** (RANKS / 2)
    start = min((each.time for each in rest), default=0)
    longer, longest = Counter(), 0
    for time, length, _ in sorted(rest, key=lambda each: -each.length):
        phase = (time - start) // PHASE
        longest += length * (1 - none_of_one) * none_of_one ** longer[phase]
        longer[phase] += 1
    return longest * PHASE / step


def main():
    seconds = int(sys.argv[1]) if len(sys.argv) > 1 else 60
    span = seconds * 1e9
    first, second = measure(seconds)
    shared, rests = zip(sort_out(first, second), sort_out(second, first), strict=True)
    title = f"A model of {RANKS:,} ranks, for {seconds} s"
    print(f"\n{title:<44}" + "".join(f"{f'steps of {step / 1e6:g} ms':>17}" for step in STEPS))
    for label, clock_error in [
        ("hosts' clocks within 0.1 ms", 100_000),
        ("within 1 ms", 1_000_000),
        ("far apart, or ranks off the beat", 100 * BEAT),
    ]:
        delays = [
            delay_by_shared(shared, step, clock_error) + delay_by_rest(rests[0] + rests[1], step)
            for step in STEPS
        ]
        print(f"  {label:<42}" + "".join(f"{1 + delay / span:17.4f}" for delay in delays))


if __name__ == "__main__":
    main()
