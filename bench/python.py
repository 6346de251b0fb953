"""What a frame costs in Python, beside a C extension that only reads the clock."""

import platform
import timeit

from python_floor import Clock

import timebook

TARGET_NS = 250
ROUNDS, REPEATS = 200, 10_000
FLOOR = "with clock: pass"
BLOCK = 'with timebook.frame("solve"): pass'
KEPT = "with kept: pass"


def plain() -> None:
    pass


def fastest_ns(statements: list[str]) -> dict[str, float]:
    """The statements take turns, so that a busy spell of the machine meets them all."""
    names = {
        "timebook": timebook,
        "clock": Clock(),
        "kept": timebook.frame("kept"),
        "plain": plain,
        "timed": timebook.timed(plain),
    }
    timers = [timeit.Timer(statement, globals=names) for statement in statements]
    rounds = [[timer.timeit(REPEATS) / REPEATS * 1e9 for timer in timers] for _ in range(ROUNDS)]
    return dict(zip(statements, map(min, zip(*rounds, strict=True)), strict=True))


def main() -> None:
    timebook.start_timing()
    ns = fastest_ns([FLOOR, BLOCK, KEPT, "plain()", "timed()"])
    if timebook.read("solve", "calls") != ROUNDS * REPEATS:
        raise SystemExit("the frames were not recorded")

    title = f"Python {platform.python_version()}, over a block that reads the clock"
    print(f"\n{title:54} {'cost':>10} {'floor':>9} {'ratio':>6}")
    verdict = f"   <= {TARGET_NS} ns {'met' if ns[BLOCK] <= TARGET_NS else 'MISSED'}"
    for label, cost, remark in [
        ('with timebook.frame("solve")', ns[BLOCK], verdict),
        ("with a frame kept in a variable", ns[KEPT], ""),
        ("what @timebook.timed adds to a call", ns["timed()"] - ns["plain()"], ""),
    ]:
        print(f"  {label:52} {cost:7.1f} ns {ns[FLOOR]:6.1f} ns {cost / ns[FLOOR]:6.2f}{remark}")


main()
