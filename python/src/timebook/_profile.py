"""Reading a saved profile; see docs/file-format.md."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas

Row = dict[str, Any]

_FORMAT_VERSION = 1


class Profile(Mapping[str, list[Row]]):
    """A mapping from each sheet's name to its rows, as `load` returns it."""

    def __init__(self, document: dict[str, Any]) -> None:
        self._sheets: dict[str, list[Row]] = {
            name: rows for name, rows in document.items() if _is_sheet(rows)
        }
        self.ranks: int = document["ranks"]
        self.run: dict[str, Any] = document.get("run", {})
        self.cut: bool = document.get("cut", False)
        self.incomplete: bool = document.get("incomplete", False)
        self.efficiency: dict[str, float] | None = document.get("efficiency")

    def __getitem__(self, sheet: str) -> list[Row]:
        if sheet not in self._sheets:
            raise KeyError(f"no sheet {sheet!r}; this profile has {', '.join(self)}")
        return self._sheets[sheet]

    def __iter__(self) -> Iterator[str]:
        return iter(self._sheets)

    def __len__(self) -> int:
        return len(self._sheets)

    def __repr__(self) -> str:
        return f"<timebook.Profile, ranks: {self.ranks}, sheets: {', '.join(self)}>"

    def dataframe(self, sheet: str = "accounts") -> pandas.DataFrame:
        """The sheet as a pandas DataFrame. A spread becomes columns such as "self.max"."""
        import pandas

        return pandas.json_normalize(self[sheet])


def _is_sheet(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(row, dict) for row in value)


def _check(document: Any) -> None:
    if not isinstance(document, dict) or document.get("format") != "timebook":
        raise ValueError('not a timebook profile: it lacks "format": "timebook"')
    for field in ("version", "ranks"):
        if type(document.get(field)) is not int or document[field] < 1:
            raise ValueError(f'"{field}" is missing, or is not a whole number above 0')
    if document["version"] > _FORMAT_VERSION:
        raise ValueError(f"version {document['version']} of the format needs a newer timebook")
    for field in ("run", "sheets"):
        if not isinstance(document.get(field, {}), dict):
            raise ValueError(f'"{field}" is not an object')
    if "accounts" not in document:
        raise ValueError('the sheet "accounts" is missing')
    for sheet in ("accounts", "findings", *document.get("sheets", {})):
        if not _is_sheet(document.get(sheet, [])):
            raise ValueError(f'the sheet "{sheet}" is not an array of rows')


def load(path: str | os.PathLike[str]) -> Profile:
    """Reads a file that timebook saved. Raises ValueError if the file is no profile."""
    content = Path(path).read_bytes()
    try:
        document = json.loads(content)  # from bytes, it honours a byte-order mark
    except (ValueError, RecursionError) as error:
        cause = f"not valid JSON: {error}" if content.strip() else "the file is empty"
        raise ValueError(f"{os.fspath(path)}: {cause}") from None
    try:
        _check(document)
    except ValueError as error:
        raise ValueError(f"{os.fspath(path)}: {error}") from None
    return Profile(document)
