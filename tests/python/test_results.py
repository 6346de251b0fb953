import contextlib
import io
import sys
import unittest

from support import WhileTiming

import timebook


class Results(WhileTiming):
    def setUp(self):
        super().setUp()
        for _ in range(2):
            with timebook.frame("größe"):
                pass

    def test_the_report_follows_sys_stdout(self):
        with contextlib.redirect_stdout(io.StringIO()) as out:
            timebook.print_report()
        self.assertRegex(out.getvalue(), r"\ngröße +")

    def test_a_stream_of_ascii_gets_the_report(self):
        out = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
        timebook.print_report(out)
        self.assertIn(rb"gr\xf6\xdfe", out.buffer.getvalue())

    def test_a_failed_write_raises(self):
        out = io.StringIO()
        out.close()
        self.assertRaisesRegex(ValueError, "closed", timebook.print_report, out)

    def test_with_no_collect_the_spread_is_this_process(self):
        self.assertEqual(timebook.collected("größe", "calls"), (2, 2, 2, 0, 2, 0, 0, 1))
        self.assertEqual(timebook.collected("unused").ranks, 0)

    def test_bad_figures(self):
        for call in timebook.read, timebook.collected:
            self.assertRaisesRegex(ValueError, "'calls', not 'total'", call, "größe", "total")

    def test_bad_paths(self):
        self.assertRaisesRegex(FileNotFoundError, "no/such", timebook.save, "no/such/file.json")
        self.assertRaisesRegex(ValueError, "empty", timebook.save, "")
        self.assertRaises(TypeError, timebook.save, None)

    def test_a_bad_communicator_does_not_start_mpi(self):
        self.assertRaisesRegex(TypeError, "mpi4py communicator, not 0", timebook.collect, 0)
        self.assertNotIn("mpi4py.MPI", sys.modules)


unittest.main()
