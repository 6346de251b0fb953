"""What the tests share."""

import tempfile
import unittest
from pathlib import Path

import timebook

OLD_FILES = Path(__file__).parent.parent / "tool"


def saved():
    with tempfile.TemporaryDirectory() as folder:
        timebook.save(Path(folder, "books.json"))
        return timebook.load(Path(folder, "books.json"))


def call_paths():
    """The closed frames of each path, such as {"outer/inner": 2}."""
    rows = saved()["paths"]

    def path(row):
        return (
            row["name"] if row["parent"] is None else f"{path(rows[row['parent']])}/{row['name']}"
        )

    return {path(row): row["calls"]["sum"] for row in rows}


def misuse():
    return {row["account"] for row in saved().get("misuse", [])}


class WhileTiming(unittest.TestCase):
    def setUp(self):
        timebook.start_timing()
        timebook.reset()
        self.addCleanup(timebook.stop_timing)
