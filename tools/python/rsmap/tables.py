"""Frames and arrays as the rows of a table."""

import sys
from collections.abc import Sequence
from typing import Any

from rsmap.errors import ProgrammingError
from rsmap.values import adapt

DECLARED_TYPES = ((int, " INTEGER"), (float, " REAL"), (str, " TEXT"), (bytes, " BLOB"))


def quote(name: object) -> str:
    return "`" + str(name).replace("`", "``") + "`"


def stored_values(column: Any) -> list[Any]:
    """None stands for whatever is missing. Each row of a matrix is a vector of features."""
    numpy = sys.modules.get("numpy")
    if isinstance(column, str | bytes):
        raise ProgrammingError(f"a column is a sequence of values, not {column!r:.60}")
    is_numbers = numpy and getattr(column, "ndim", 0) == 1 and column.dtype.kind in "biuf"
    values = column.tolist() if is_numbers else column
    values = (each if each is None or isinstance(each, int | float | str | bytes) else adapt(each) for each in values)
    return [None if each != each else each for each in values]


def declared_type(values: list[Any]) -> str:
    """None for mixed values, which SQLite then leaves as they are."""
    kinds = set(map(type, values)) - {type(None)}
    if kinds == {int, float}:
        return " NUMERIC"
    return next((name for base, name in DECLARED_TYPES if kinds and all(issubclass(kind, base) for kind in kinds)), "")


class TableData:
    """A pandas frame, a structured array or a mapping from names to columns."""

    def __init__(self, data: Any, key: str | Sequence[str] | None) -> None:
        index = [name for name in getattr(getattr(data, "index", None), "names", ()) if name is not None]
        if index:
            data = data.reset_index(index)
        pairs = data.items() if hasattr(data, "items") else ((name, data[name]) for name in data.dtype.names or ())
        self.columns = [(quote(name), stored_values(column)) for name, column in pairs]
        self.key = [quote(name) for name in (index if key is None else [key] if isinstance(key, str) else key)]
        lengths = {len(values) for _, values in self.columns}
        if len(lengths) != 1:
            raise ProgrammingError(f"a table needs named columns of one length, and these have {sorted(lengths)}")

    def create(self, table: str) -> str:
        parts = [name + declared_type(values) for name, values in self.columns]
        if self.key:
            parts.append(f"PRIMARY KEY ({', '.join(self.key)})")
        return f"CREATE TABLE IF NOT EXISTS {quote(table)} ({', '.join(parts)})"

    def insert(self, table: str) -> str:
        names = [name for name, _ in self.columns]
        return f"INSERT INTO {quote(table)} ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})"

    def rows(self) -> "zip[tuple[Any, ...]]":
        return zip(*(values for _, values in self.columns), strict=True)
