"""Spends time in many shapes of stack. versions.sh finds the lines by their comments."""

import ctypes
import importlib
import sys
import threading
import time

SECONDS = 0.04
native = ctypes.CDLL(sys.argv[1])


def spin(seconds=SECONDS):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        sum(i * i for i in range(3000))  # spinning


def größe():
    spin()  # not ASCII


def generate():
    spin()  # in a generator
    yield 1


def consume():
    return list(generate())  # consuming


class Solver:
    def __init__(self):
        spin()  # in a method


def called_back():
    spin()  # called back


def first_twin():
    native.work(50)


def second_twin():
    native.work(50)


def without_the_lock():
    first_twin()
    second_twin()


def on_thread():
    spin(0.1)  # on a thread


def recurse(depth):
    return recurse(depth - 1) if depth else spin()


def reuse_addresses():
    for number in range(10, 16):
        names = {"spin": spin}
        text = f"def made{number}():\n" + number * "\n" + "    spin(0.02)"
        exec(compile(text, f"made{number}.py", "exec"), names)
        names.pop(f"made{number}")()


threads = [threading.Thread(target=target) for target in (without_the_lock, on_thread)]
for thread in threads:
    thread.start()
größe()
for thread in threads:
    thread.join()
consume()
Solver()
native.call_back(ctypes.CFUNCTYPE(None)(called_back))  # calling C
recurse(20)
recurse(500)
reuse_addresses()
sys.path.insert(0, ".")
importlib.import_module("imported")
to_be_freed = [[] for _ in range(500000)]  # as Python ends
