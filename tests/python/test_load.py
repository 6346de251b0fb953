import json
import re
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from support import OLD_FILES

import timebook

TEXT = (OLD_FILES / "version1.json").read_text(encoding="utf-8")


def load_bytes(content):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "given.json").write_bytes(content)
        return timebook.load(Path(folder, "given.json"))


def changed(**fields):
    return json.dumps(json.loads(TEXT) | fields).encode()


class Load(unittest.TestCase):
    def test_files_of_the_first_release(self):
        for name, ranks in ("version1.json", 4), ("version1_sheets.json", 1):
            document = json.loads((OLD_FILES / name).read_bytes())
            profile = timebook.load(str(OLD_FILES / name))
            self.assertEqual(dict(profile), {name: document[name] for name in document["sheets"]})
            self.assertEqual((profile.ranks, profile.run), (ranks, document["run"]))
            self.assertEqual(profile.efficiency, document.get("efficiency"))

    def test_files_as_editors_save_them(self):
        clean = load_bytes(TEXT.encode())
        for encoding in "utf-8-sig", "utf-16":
            self.assertEqual(load_bytes(TEXT.replace("\n", "\r\n").encode(encoding)), clean)

    def test_additions_of_a_later_release(self):
        profile = load_bytes(changed(new_sheet=[{"a": 1}], new_field=[1, 2], incomplete=True))
        self.assertEqual(profile["new_sheet"], [{"a": 1}])
        self.assertNotIn("new_field", profile)
        self.assertTrue(profile.incomplete)

    def test_bad_files(self):
        for content, cause in [
            (b"", "the file is empty"),
            (TEXT[:500].encode(), "not valid JSON"),
            (b"\x89PNG\xff", "not valid JSON"),
            (b"[" * 200_000, "not valid JSON"),
            (b"[]", "not a timebook profile"),
            (changed(format="other"), "not a timebook profile"),
            (changed(version=2), "version 2 of the format"),
            (changed(ranks="4"), '"ranks" is'),
            (changed(sheets=3), '"sheets" is not'),
            (changed(paths=[1]), 'the sheet "paths" is not'),
            (
                b'{"format": "timebook", "version": 1, "ranks": 1}',
                'the sheet "accounts" is missing',
            ),
        ]:
            expected = re.escape(f"given.json: {cause}")
            with self.subTest(cause), self.assertRaisesRegex(ValueError, expected):
                load_bytes(content)

    def test_a_missing_sheet_lists_the_others(self):
        with self.assertRaisesRegex(KeyError, "no sheet 'acounts'.* accounts, paths"):
            load_bytes(TEXT.encode())["acounts"]

    def test_without_pandas(self):
        with mock.patch.dict(sys.modules, pandas=None):
            self.assertRaisesRegex(ImportError, "pandas", load_bytes(TEXT.encode()).dataframe)


unittest.main()
