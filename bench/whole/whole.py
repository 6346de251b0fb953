"""What `timebook run` and other profilers cost whole runs. It runs from the build folder.

    whole.py [--seconds 3,60] [--runs N] [--tools timebook,plain,...] [SUBJECT...]

Each tool's time is a ratio to the plain job that it took turns with (see turns.py). The tool
"plain" shows the noise. A tool may also be a command, such as "timebook run --sample off --".
BENCH_PYTHON names a Python with Meep for MPI; an mpiexec or py-spy beside it comes first.
"""

import argparse
import ctypes.util
import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile

import turns

HERE = os.path.dirname(os.path.abspath(__file__))
BUILT = os.path.abspath("bench/whole")
TIMEBOOK = os.path.abspath("tool/timebook")
PYTHON = os.environ.get("BENCH_PYTHON", sys.executable)
LAUNCH = ["env", "-C", os.getcwd(), f"{HERE}/../../tests/launch", "-n", "2"]


def beside_python(name):
    return shutil.which(name, path=os.path.dirname(PYTHON))


def has_meep():
    trial = [PYTHON, "-c", "import meep"]
    return subprocess.call(trial, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) == 0


def subjects():
    """For each name: the launcher, and the command for a pipe and a number of steps."""
    own_mpiexec = "BENCH_PYTHON" in os.environ and beside_python("mpiexec")
    found = {"coupled": (LAUNCH, lambda *given: [f"{BUILT}/coupled.bench", *given])}
    if shutil.which("lmp"):
        lammps = ["lmp", "-in", f"{HERE}/melt.in", "-log", "none"]
        found["lammps"] = (LAUNCH, lambda pipe, n: [*lammps, "-v", "pipe", pipe, "-v", "steps", n])
    if has_meep():
        found["meep"] = (
            [own_mpiexec, "-n", "2", "-bind-to", "core"] if own_mpiexec else LAUNCH,
            lambda *given: [PYTHON, f"{HERE}/guide.py", *given],
        )
    if os.path.exists(f"{BUILT}/threaded.bench"):
        found["openmp"] = (
            ["env", "OMP_NUM_THREADS=2", "OMP_PROC_BIND=true"],
            lambda *given: [f"{BUILT}/threaded.bench", *given],
        )
    return found


def py_spy():
    return beside_python("py-spy") or shutil.which("py-spy")


def usual_tools(subject):
    present = {
        "perf": shutil.which("perf"),
        "gperftools": ctypes.util.find_library("profiler"),
        "py-spy": subject == "meep" and py_spy(),
    }
    return ["timebook", "plain"] + [tool for tool in present if present[tool]]


def words_before_program(tool, job, jobs):
    if tool == "perf":  # it would take the stop of its own child for the end
        record = 'exec perf record -q -g -o "$0/perf.$$" -- sh -c \'"$@"; exit\' sh "$@"'
        return ["sh", "-c", record, job.folder, *job.member()]
    if tool == "py-spy":  # it makes up for the samples that it missed while it was stopped
        spy = [*job.member(), py_spy(), "record", "--nonblocking", "-r", str(100 // jobs)]
        attach = f'(sleep 0.1; exec {shlex.join(spy)} -o "$0/spy.$$" -p $$) & exec "$@"'
        return [*job.member(), "sh", "-c", attach, job.folder]
    library = ctypes.util.find_library("profiler") if tool == "gperftools" else None
    words = {
        "plain": [],
        "timebook": [TIMEBOOK, "run", "-o", f"{job.folder}/run.json", "--"],
        "gperftools": ["env", f"LD_PRELOAD={library}", f"CPUPROFILE={job.folder}/profile"],
    }.get(tool, [TIMEBOOK if word == "timebook" else word for word in shlex.split(tool)])
    return job.member() + words


def cost_in_footer(job):
    """In seconds, for an average rank."""
    with open(f"{job.folder}/run.json") as file:
        profile = json.load(file)
    return profile["overhead"][0]["seconds"]["avg"]


def race(subject, steps, tools, turn):
    """The plain job's seconds; and for each tool its ratio, and for timebook the footer's."""
    launcher, program = subject
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=os.getcwd()) as scratch:
        jobs = {tool: turns.Job(tempfile.mkdtemp(dir=scratch)) for tool in ["", *tools]}
        commands = {}
        for tool, job in jobs.items():
            before = words_before_program(tool or "plain", job, len(jobs))
            start = [*launcher, "env", "-C", job.folder]
            commands[job] = start + before + program(job.pipe, str(steps))
        turns.race(commands, turn)
        plain = jobs[""].seconds
        ratios = {tool: jobs[tool].seconds / plain for tool in tools}
        if "timebook" in tools:
            ratios["timebook, by its footer"] = 1 + cost_in_footer(jobs["timebook"]) / plain
        return plain, ratios


def measure(subject, steps, tools, runs, turn):
    """Timebook races alone with a plain job, since it saves its record by the wall clock."""
    alone = [[tool] for tool in tools if "timebook" in tool]
    others = [tool for tool in tools if "timebook" not in tool]
    ratios = {}
    for _ in range(runs):
        for group in alone + [others] * bool(others):
            for tool, ratio in race(subject, steps, group, turn)[1].items():
                ratios.setdefault(tool, []).append(ratio)
    return ratios


def show(tool, ratios, target):
    mean = statistics.mean(ratios)
    error = f"{statistics.stdev(ratios) / len(ratios) ** 0.5:.4f}" if len(ratios) > 1 else ""
    verdict = f"   <= {target} {'met' if mean <= target else 'MISSED'}" * (tool == "timebook")
    print(f"  {tool:<52} {mean:10.4f} {error:>9}{verdict}", flush=True)


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--seconds", default="3,60")
    parser.add_argument("--runs", type=int)
    parser.add_argument("--tools")
    parser.add_argument("subjects", nargs="*")
    options = parser.parse_args()
    known = subjects()
    for name in options.subjects or ["coupled", "lammps", "meep", "openmp"]:
        if name not in known:
            print(f"\n{name}: not measured; its program is not there")
            continue
        steps_per_second = 500 / race(known[name], 500, [], 1)[0]
        tools = options.tools.split(",") if options.tools else usual_tools(name)
        for seconds in map(float, options.seconds.split(",")):
            runs = options.runs or (8 if seconds < 30 else 2)
            title = f"Whole runs of {seconds:g} s, {name}: mean of {runs}"
            print(f"\n{title:<54} {'over plain':>10} {'error':>9}", flush=True)
            # The speed of the machine does not matter to "coupled", so it needs no short turns.
            turn = 5 if name == "coupled" else min(0.2, seconds / 60)
            steps = round(seconds * steps_per_second)
            for tool, ratios in measure(known[name], steps, tools, runs, turn).items():
                show(tool, ratios, 1.02 if seconds < 30 else 1.01)


if __name__ == "__main__":
    main()
