"""The DB-API's connection."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rsmap import _core, errors
from rsmap.cursor import Cursor, Parameters
from rsmap.tables import TableData

FilePath = str | os.PathLike[str]


def warn(message: str) -> None:
    """Blames the nearest caller outside this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, errors.Warning, stacklevel=level)


class Connection:
    """A SQLite database that also understands rsmap's statements. Threads may share it, and take turns."""

    _loses_work_on_closing = False

    def __init__(self, path: FilePath = ":memory:", *, autocommit: bool = False) -> None:
        """Without `autocommit`, the first statement that writes opens a transaction, which commit() ends."""
        self.autocommit = autocommit
        self._database = _core.Database(os.fsencode(path))
        self._database.on_warning(warn)
        self._loses_work_on_closing = path not in (":memory:", "")

    def cursor(self) -> Cursor:
        return Cursor(self)

    def execute(self, sql: str, parameters: Parameters = ()) -> Cursor:
        return Cursor(self).execute(sql, parameters)

    def executemany(self, sql: str, parameter_sets: Iterable[Parameters]) -> Cursor:
        return Cursor(self).executemany(sql, parameter_sets)

    def executescript(self, script: str | os.PathLike[str]) -> None:
        """Runs statements, or the query file at a Path, as the command does: it opens no transaction of its own."""
        if isinstance(script, str):
            self._database.execute_script(script, "<sql>")
        else:
            with open(script, "rb") as file:
                self._database.execute_script(file.read(), os.fspath(script))

    def insert(self, table: str, data: Any, *, key: str | Sequence[str] | None = None) -> None:
        """Adds all the rows or none of a pandas frame, a structured array or a mapping from names to columns.

        A table that is not there is created, with `key` or else the frame's named index as its primary key.
        """
        source = TableData(data, key)
        with self._atomically():
            self.execute(source.create(table))
            self.executemany(source.insert(table), source.rows())

    def map_building(self, path: FilePath, *, name: str | None = None, model: FilePath = "", **options: object) -> int:
        """Imports sensor data and finds its places and objects, as `rsmap map` does. Returns the map's id.

        The options are those of IMPORT, such as `resolution` and `topic`. None leaves one out.
        """
        given = {option: value for option, value in options.items() if value is not None}
        with self._atomically():
            map_id = self._database.import_map(os.fsencode(path), name or "", given)
            self._database.find_places(map_id, os.fsencode(model))
        return map_id

    def find_places(self, name: str = "", *, model: FilePath = "") -> None:
        """Runs the models again on a stored map, so that corrections take effect. An only map needs no name."""
        with self._atomically():
            self._database.find_places(self._database.map_id(name), os.fsencode(model))

    def export_map(self, *paths: FilePath, name: str = "", where: str = "", format: str = "") -> None:
        """Writes a stored map to every path or to none, as `rsmap export` does. An only map needs no name."""
        self._database.export_map([os.fsencode(path) for path in paths], name, where, format)

    def create_function(
        self, name: str, argument_count: int, function: Callable[..., object], *, deterministic: bool = True
    ) -> None:
        """Adds a SQL function, which templates can use as a feature. What it raises reaches the statement's caller."""
        self._database.add_function(name, argument_count, function, deterministic)

    def on_progress(self, handler: Callable[[str], object]) -> None:
        """Sets who hears, about once a second, how a long statement is getting on."""
        self._database.on_progress(handler)

    def interrupt(self) -> None:
        """Makes the statement that another thread is running fail soon, with nothing changed."""
        self._database.interrupt()

    @property
    def in_transaction(self) -> bool:
        return self._database.in_transaction()

    def commit(self) -> None:
        if self.in_transaction:
            self.execute("COMMIT")

    def rollback(self) -> None:
        if self.in_transaction:
            self.execute("ROLLBACK")

    def close(self) -> None:
        """What has not been committed is rolled back, with a warning."""
        loses_work = self._loses_work_on_closing and self.in_transaction
        self._database.close()
        self._loses_work_on_closing = False
        if loses_work:
            warn("the connection was closed without commit(), so its latest changes are rolled back")

    def __enter__(self) -> Connection:
        return self

    def __exit__(self, exception_type: type[BaseException] | None, *details: object) -> None:
        """Commits, or rolls back after an exception. As with the sqlite3 module, the connection stays open."""
        if exception_type is None:
            self.commit()
        else:
            self.rollback()

    def __del__(self) -> None:
        if self._loses_work_on_closing:
            self.close()

    @contextmanager
    def _atomically(self) -> Iterator[None]:
        begins = not self.in_transaction
        self.execute("BEGIN IMMEDIATE" if begins else "SAVEPOINT rs_python")
        try:
            yield
        except BaseException:
            if self.in_transaction:
                self.executescript("ROLLBACK" if begins else "ROLLBACK TO rs_python; RELEASE rs_python")
            raise
        if self.autocommit or not begins:
            self.execute("COMMIT" if begins else "RELEASE rs_python")
