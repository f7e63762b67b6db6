"""The DB-API's cursor."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from rsmap import _core
from rsmap.errors import ProgrammingError

if TYPE_CHECKING:
    import pandas
    from numpy.typing import NDArray

    from rsmap.connection import Connection

Parameters = Sequence[Any] | Mapping[str, Any]
Row = tuple[Any, ...]


class Cursor:
    """Runs one statement at a time, plain or extended, and hands out its rows."""

    arraysize = 1
    rowcount = -1
    lastrowid: int | None = None
    _rows: _core.Rows | None = None
    _closed = False

    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    def execute(self, sql: str, parameters: Parameters = ()) -> Cursor:
        """Takes a sequence for `?`, or a mapping for `:name`."""
        self._rows = rows = _core.Rows(self._begin(), sql, parameters, not self.connection.autocommit)
        self.rowcount = rows.changes
        if self.rowcount > 0:
            self.lastrowid = rows.last_rowid
        return self

    def executemany(self, sql: str, parameter_sets: Iterable[Parameters]) -> Cursor:
        self.rowcount = _core.execute_many(self._begin(), sql, parameter_sets, not self.connection.autocommit)
        return self

    @property
    def description(self) -> tuple[tuple[str, None, None, None, None, None, None], ...] | None:
        names = self._rows.names if self._rows else []
        return tuple((name, None, None, None, None, None, None) for name in names) or None

    def fetchone(self) -> Row | None:
        return next(self, None)

    def fetchmany(self, size: int | None = None) -> list[Row]:
        return self._result().fetch(self.arraysize if size is None else size)

    def fetchall(self) -> list[Row]:
        return self._result().fetch(-1)

    def fetchnumpy(self) -> dict[str, NDArray[Any]]:
        """The remaining rows as an array for each column: int64, float64 with NaN for NULL, or else objects."""
        names = self._result().names
        if len(set(names)) < len(names):
            raise ProgrammingError(f"columns need distinct names, so give them aliases: {', '.join(names)}")
        return dict(zip(names, self._arrays(), strict=True))

    def df(self) -> pandas.DataFrame:
        """The remaining rows as a pandas frame, with the types of fetchnumpy()."""
        import pandas

        return pandas.DataFrame(dict(enumerate(self._arrays()))).set_axis(self._result().names, axis="columns")

    def close(self) -> None:
        self._rows, self._closed = None, True

    def setinputsizes(self, sizes: object) -> None:
        """Does nothing, as the DB-API allows."""

    def setoutputsize(self, size: int, column: int | None = None) -> None:
        """Does nothing, as the DB-API allows."""

    def __iter__(self) -> Cursor:
        return self

    def __next__(self) -> Row:
        for row in self._result().fetch(1):
            return row
        raise StopIteration

    def __enter__(self) -> Cursor:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _begin(self) -> _core.Database:
        if self._closed:
            raise ProgrammingError("the cursor is closed")
        self._rows, self.rowcount = None, -1
        return self.connection._database

    def _result(self) -> _core.Rows:
        if self._rows is None:
            raise ProgrammingError("the cursor is closed" if self._closed else "no statement has given rows to fetch")
        return self._rows

    def _arrays(self) -> list[NDArray[Any]]:
        import numpy

        columns = self._result().fetch_columns()
        return [numpy.array(data, object) if kind == "O" else numpy.frombuffer(data, kind) for kind, data in columns]
