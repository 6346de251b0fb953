import unittest

from support import OLD_FILES

import timebook


class DataFrame(unittest.TestCase):
    def test_spreads_become_columns(self):
        profile = timebook.load(OLD_FILES / "version1.json")
        for sheet, table in (
            ("accounts", profile.dataframe()),
            ("paths", profile.dataframe("paths")),
        ):
            self.assertEqual(list(table["name"]), [row["name"] for row in profile[sheet]])
            self.assertEqual(
                list(table["self.max"]), [row["self"]["max"] for row in profile[sheet]]
            )

    def test_what_is_not_known_is_not_zero(self):
        table = timebook.Profile({"ranks": 1, "work": [{"mpi": 2}, {}]}).dataframe("work")
        self.assertEqual(list(table["mpi"].isna()), [False, True])


unittest.main()
