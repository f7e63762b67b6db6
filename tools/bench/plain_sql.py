"""Plain SQL through `rsmap sql`, beside the sqlite3 shell on the same library; and the time to start."""

import csv
import io
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from common import RSMAP, BenchmarkError

ROUNDS = 7
STARTS = 200
INSERTS = 200_000
ROWS = 400_000
DATA = f"""
    CREATE TABLE item (id INTEGER PRIMARY KEY, kind INTEGER, name TEXT, size REAL);
    INSERT INTO item WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {ROWS})
      SELECT i, i * 7919 % 50000, 'item number ' || (i * 31 % 100003), (i * 37 % 10007) / 8.0 FROM n;
    CREATE INDEX by_kind ON item (kind);
"""
JOIN = """
    SELECT a.kind % 10 AS k, count(*) AS n, sum(a.size * b.size > 1e5) AS large
    FROM item a JOIN item b ON b.kind = a.kind WHERE a.id % 4 = 0 GROUP BY 1;
"""


def small_inserts() -> str:
    draw = random.Random(1)
    rows = (f"INSERT INTO t VALUES ({i}, 'row {draw.randrange(10**6)}', {draw.random():.6f});" for i in range(INSERTS))
    head = "CREATE TEMP TABLE t (id INTEGER PRIMARY KEY, name TEXT, x REAL); BEGIN;"
    return "\n".join([head, *rows, "COMMIT; SELECT count(*) AS n, max(name) AS last FROM t;"])


def seconds(command: list[str | Path], script: Path, output: Path) -> float:
    with script.open("rb") as source, output.open("wb") as sink:
        start = time.perf_counter()
        subprocess.run(command, stdin=source, stdout=sink, check=True)
        return time.perf_counter() - start


def run() -> dict[str, float]:
    sqlite3 = shutil.which("sqlite3")
    if not sqlite3:
        raise BenchmarkError("the sqlite3 shell is not installed")
    # Each has its script, and the name of its format, which both programs know.
    cases = {
        "inserts": (small_inserts(), "csv"),
        "print_csv": ("SELECT * FROM item;", "csv"),
        "print_json": ("SELECT * FROM item;", "json"),
        "print_table": ("SELECT * FROM item;", "box"),
        "join": (JOIN, "csv"),
    }
    figures: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as name:
        database, script, ours, theirs = (Path(name) / file for file in ("a.db", "script.sql", "ours", "theirs"))
        subprocess.run([sqlite3, database, DATA], check=True)
        for case, (text, mode) in cases.items():
            script.write_text(f".mode {mode}\n.headers on\n{text}\n", encoding="utf-8")
            # In turns, so that both meet the same noise.
            pairs = [
                (
                    seconds([RSMAP, "sql", database], script, ours),
                    seconds([sqlite3, "-init", "/dev/null", database], script, theirs),
                )
                for _ in range(ROUNDS)
            ]
            if mode == "csv":
                rows = [list(csv.reader(io.StringIO(file.read_text(encoding="utf-8")))) for file in (ours, theirs)]
                if rows[0] != rows[1]:
                    raise BenchmarkError(f"the two programs print different rows for {case}")
            rsmap_s, sqlite3_s = (min(times) for times in zip(*pairs, strict=True))
            print(f"{case:12} rsmap {rsmap_s:.3f} s, sqlite3 {sqlite3_s:.3f} s")
            figures |= {f"{case}_s": rsmap_s, f"{case}_ratio": rsmap_s / sqlite3_s}
        starts: dict[str, list[str | Path]] = {
            "start_ms": [RSMAP, "sql", ":memory:", "-c", "SELECT 1"],
            "sqlite3_start_ms": [sqlite3, ":memory:", "SELECT 1"],
        }
        for figure, command in starts.items():
            figures[figure] = 1000 * statistics.median(seconds(command, script, ours) for _ in range(STARTS))
    return figures
