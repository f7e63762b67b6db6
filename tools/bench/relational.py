"""What the benchmarks of queries/relational/ share."""

import contextlib
import gzip
import sqlite3
from collections.abc import Iterable, Sequence
from pathlib import Path

from common import ROOT, Rows, sql


def query_file(name: str) -> str:
    return (ROOT / "queries" / "relational" / f"{name}.sql").read_text(encoding="utf-8")


def lines_of(path: Path) -> list[str]:
    content = path.read_bytes()
    return (gzip.decompress(content) if path.suffix == ".gz" else content).decode().splitlines()


def load(database: Path, table: str, columns: str, rows: Iterable[Sequence[object]]) -> None:
    with contextlib.closing(sqlite3.connect(database)) as connection, connection:
        connection.execute(f"CREATE TABLE {table} ({columns})")
        connection.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' for _ in columns.split(','))})", rows)


def scores(database: Path, script: str) -> Rows:
    """Runs the statements, and returns the rows of each model's last EVALUATE."""
    return sql(database, f"{script}\nSELECT * FROM rs_score;")[-1]
