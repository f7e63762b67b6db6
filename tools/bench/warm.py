"""50 new rows in a map of 100,000 variables on disk: INFER with `warm = 1`, beside a cold run."""

import random
import statistics
import tempfile
from pathlib import Path

import grids
from common import BenchmarkError, sql

SIDE = 317
LABELS = 4
NEW_NODES = 50
ROUNDS = 9
# The row that INFER returns leaves out planning and the commit, so the clock is read around the statement.
CLOCK = "SELECT (julianday('now') - 2460000) * 86400 AS now_s;"
# What is left of the grid: all of it, or rooms of 4 x 4 nodes.
SHAPES = {
    "grid": "",
    "rooms": f"DELETE FROM edge WHERE a % {SIDE} / 4 <> b % {SIDE} / 4 OR a / {SIDE} / 4 <> b / {SIDE} / 4;",
}


def new_rows(draw: random.Random) -> str:
    """Nodes scattered over the whole map, each with an edge to an old one."""
    pairs = (
        f"INSERT INTO node (x) VALUES ({draw.uniform(-1, 1)});"
        f"INSERT INTO edge VALUES ({draw.randrange(SIDE * SIDE)}, last_insert_rowid(), 1);"
        for _ in range(NEW_NODES)
    )
    return f"BEGIN; {''.join(pairs)} COMMIT;"


def measure(database: Path) -> dict[str, float]:
    draw = random.Random(1)
    script = "INFER grid WITH (threads = 1);"
    for _ in range(ROUNDS):
        script += f"{new_rows(draw)} {CLOCK} INFER grid WITH (threads = 1, warm = 1); {CLOCK}"
    script += f"""
        CREATE TEMP TABLE warm AS SELECT * FROM belief_node_label;
        {CLOCK} INFER grid WITH (threads = 1, warm = 0); {CLOCK}
        SELECT max(abs(warm.p - cold.p)) AS error, count(*) AS n
          FROM warm JOIN belief_node_label cold USING (id, label);
    """
    *timed, compared = (rows[0] for rows in sql(database, script)[1:])
    *warm_s, cold_s = (end["now_s"] - start["now_s"] for start, end in zip(timed[::3], timed[2::3], strict=True))
    warm, cold = timed[-5], timed[-2]
    if compared["n"] != LABELS * cold["variables"] or any(
        warm[key] != cold[key] for key in ("status", "variables", "cliques")
    ):
        raise BenchmarkError(f"the warm run gave {warm}, and the cold one {cold}")
    return {
        "warm_s": statistics.median(warm_s),
        "slowest_warm_s": max(warm_s),
        "cold_s": cold_s,
        "belief_error": compared["error"],
        "log_z_error": abs(warm["log_z"] - cold["log_z"]),
    }


def run() -> dict[str, float]:
    figures: dict[str, float] = {}
    for shape, cuts in SHAPES.items():
        for pairs in ("potts", "dense"):
            with tempfile.TemporaryDirectory() as folder:
                database = Path(folder) / "map.db"
                sql(database, grids.tables(SIDE) + cuts + grids.model(LABELS, pairs))
                found = measure(database)
            print(f"{shape:5} {pairs:5}", ", ".join(f"{name} {value:.3g}" for name, value in found.items()))
            figures |= {f"{shape}_{pairs}_{name}": value for name, value in found.items()}
    return figures
