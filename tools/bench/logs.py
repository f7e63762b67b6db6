"""Real CARMEN logs to places, by `rsmap map` as it ships: the whole process, and what the scans were merged into."""

import tempfile
import time
from pathlib import Path

from common import data, rsmap, sql


def run() -> dict[str, float]:
    figures: dict[str, float] = {}
    for name in ("intel", "freiburg-079"):
        log = data(f"indoor/radish-carmen/corrected/{name}-corrected.log.gz")
        with tempfile.TemporaryDirectory() as folder:
            database = Path(folder, "map.db")
            start = time.perf_counter()
            rsmap("map", log, "-o", database, "--picture", Path(folder, "map.png"))
            figures[f"{name}_seconds"] = round(time.perf_counter() - start, 2)
            for table in ("scan_pose", "scan_line", "scan_circle", "scan_point"):
                figures[f"{name}_{table}s"] = sql(database, f"SELECT count(*) AS n FROM {table}")[0][0]["n"]
    return figures
