"""Monte Carlo integration of a quarter circle: mpirun -n 4 python3 integrate.py [FILE.json]"""

import random
import sys

from mpi4py import MPI

import timebook

STEPS = 50


@timebook.timed
def count_hits(points: int) -> int:
    return sum(random.random() ** 2 + random.random() ** 2 < 1 for _ in range(points))


def main() -> None:
    comm = MPI.COMM_WORLD
    points = 20_000 * (comm.rank + 1)  # higher ranks work more
    timebook.start_timing()
    timebook.set_label("steps", STEPS)

    hits = tries = 0
    for _ in range(STEPS):
        own_hits = count_hits(points)
        with timebook.frame("exchange"):
            hits += comm.allreduce(own_hits)
            tries += comm.allreduce(points)
        timebook.step()

    timebook.collect(comm)  # on every rank
    timebook.print_report()  # only rank 0 writes
    if len(sys.argv) > 1:
        timebook.save(sys.argv[1])
    if comm.rank == 0:
        slowest = timebook.collected("count_hits").max_rank
        print(f"pi is about {4 * hits / tries:.2f}, and rank {slowest} worked longest")


if __name__ == "__main__":
    main()
