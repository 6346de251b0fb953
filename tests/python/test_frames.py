import subprocess
import sys
import time
import unittest
from concurrent.futures import ThreadPoolExecutor

from support import WhileTiming, call_paths, misuse, saved

import timebook


def run_alone(code, **environment):
    setup = f"import os; os.environ.update({environment!r}); import timebook\n"
    return subprocess.run(
        [sys.executable, "-c", setup + code], capture_output=True, text=True, check=False
    )


class Frames(WhileTiming):
    def test_frames_nest(self):
        with timebook.frame("outer"):
            for _ in range(3):
                with timebook.frame("größe"):
                    time.sleep(0.01)
        self.assertEqual(call_paths(), {"outer": 1, "outer/größe": 3})
        self.assertEqual(timebook.read("größe", "calls"), 3)
        self.assertGreater(timebook.read("größe"), 0.025)
        parts = timebook.read("outer") + timebook.read("größe")
        self.assertAlmostEqual(timebook.read("outer", "inclusive"), parts, places=4)

    def test_an_exception_closes_its_frames(self):
        with self.assertRaises(KeyboardInterrupt), timebook.frame("outer"), timebook.frame("inner"):
            raise KeyboardInterrupt
        with timebook.frame("next"):
            pass
        self.assertEqual(call_paths(), {"outer": 1, "outer/inner": 1, "next": 1})
        self.assertEqual(misuse(), set())

    def test_a_frame_held_over_a_yield_is_reported_and_raises_nothing(self):
        def items():
            with timebook.frame("held"):
                yield

        suspended = items()
        with timebook.frame("consumer"):
            next(suspended)
        suspended.close()
        self.assertEqual(call_paths(), {"consumer": 1, "consumer/held": 1})
        self.assertEqual(misuse(), {"held"})

    def test_each_thread_has_its_own_frames(self):
        with timebook.frame("main"), ThreadPoolExecutor(1) as pool:
            pool.submit(timebook.timed("worker")(time.time)).result()
        self.assertEqual(call_paths(), {"main": 1})
        self.assertIn("worker", [row["name"] for row in saved()["threads"]])
        self.assertEqual(timebook.collected("worker").ranks, 0)

    def test_bad_names(self):
        for name, error, cause in [
            (3, TypeError, "must be a str, not 3"),
            (b"x", TypeError, "must be a str"),
            ("", ValueError, "empty"),
            ("a\0b", ValueError, "null character"),
            ("é" * 513, ValueError, "1026 bytes"),
            ("\udc80", ValueError, "surrogate"),
        ]:
            with self.subTest(cause), self.assertRaisesRegex(error, cause):
                timebook.frame(name)

    def test_the_librarys_names_get_accounts_of_their_own(self):
        with timebook.frame("WHOLE"), timebook.frame("MISC"):
            pass
        self.assertEqual(call_paths(), {"WHOLE (Python)": 1, "WHOLE (Python)/MISC (Python)": 1})

    def test_names_past_the_limit_share_an_account(self):
        code = "timebook.start_timing()\nfor i in range(40000):\n"
        code += "    with timebook.frame(f'n{i}'): pass\n"
        code += "print(timebook.read('n0', 'calls'), timebook.read('(other names)', 'calls'))\n"
        result = run_alone(code + "timebook.read('n39999')")
        self.assertEqual(result.stdout, f"1.0 {40000 - 32767}.0\n")
        self.assertIn("timebook.Error: no room for the account 'n39999'", result.stderr)

    def test_switched_off(self):
        code = "timebook.start_timing()\nwith timebook.frame('a'): timebook.step()\n"
        code += "timebook.stop_timing(); print(timebook.read('a', 'calls'))"
        self.assertEqual(run_alone(code).stdout, "1.0\n")
        self.assertEqual(run_alone(code, TIMEBOOK_OFF="1").stdout, "0.0\n")

    def test_a_stop_without_timing(self):
        self.assertIn("Error: cannot stop timing", run_alone("timebook.stop_timing()").stderr)

    def test_steps(self):
        for _ in range(7):
            timebook.step()
        (source,) = saved()["step_source"]
        self.assertEqual((source["kind"], source["steps"]["max"]), ("tbk_step", 7))
        with ThreadPoolExecutor(1) as pool, self.assertRaisesRegex(timebook.Error, "thread"):
            pool.submit(timebook.step).result()

    def test_labels(self):
        timebook.set_label("grid", 1024)
        self.assertIn(("grid", "1024"), [(row["name"], row["value"]) for row in saved()["labels"]])
        self.assertRaisesRegex(ValueError, "name is empty", timebook.set_label, "", 1)
        self.assertRaisesRegex(ValueError, "value has 2000", timebook.set_label, "a", "x" * 2000)


unittest.main()
