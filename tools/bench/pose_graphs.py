"""2D pose graphs as `gaussian` templates beside GTSAM: the optimum and the time, and switching off false closures."""

import gzip
import json
import os
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import gtsam  # type: ignore[import-untyped,import-not-found,unused-ignore]
import numpy as np

from common import RSMAP, BenchmarkError, data, sql

GRAPHS = {
    "intel": "se-sync/intel.g2o.gz",
    "intel_943": "vertigo/intel.g2o.gz",
    "m3500": "vertigo/manhattanOlson3500.g2o.gz",
}
REPEATS = 7
ANCHOR_SD = 0.001
FALSE_CLOSURES = 500

TABLES = """
CREATE TABLE pose (id INTEGER PRIMARY KEY, x0 REAL, y0 REAL, theta0 REAL, x REAL, y REAL, theta REAL);
CREATE TABLE edge (id INTEGER PRIMARY KEY, a INTEGER, b INTEGER, dx REAL, dy REAL, dtheta REAL,
                   xx REAL, xy REAL, xt REAL, yy REAL, yt REAL, tt REAL, valid INTEGER);
"""

# Pose b as seen from where the edge says it should be.
HEADING = "a.theta + e.dtheta"
X = f"(cos({HEADING}) * (b.x - a.x) + sin({HEADING}) * (b.y - a.y) - (cos(e.dtheta) * e.dx + sin(e.dtheta) * e.dy))"
Y = f"(cos({HEADING}) * (b.y - a.y) - sin({HEADING}) * (b.x - a.x) - (cos(e.dtheta) * e.dy - sin(e.dtheta) * e.dx))"
T = f"atan2(sin(b.theta - ({HEADING})), cos(b.theta - ({HEADING})))"
CHI_SQUARE = (
    f"e.xx * pow({X}, 2) + e.yy * pow({Y}, 2) + e.tt * pow({T}, 2)"
    f" + 2 * (e.xy * {X} * {Y} + e.xt * {X} * {T} + e.yt * {Y} * {T})"
)
EDGES = "FROM edge e JOIN pose a ON a.id = e.a JOIN pose b ON b.id = e.b"

MODELS = f"""
CREATE VARIABLE pose.x REAL START x0;
CREATE VARIABLE pose.y REAL START y0;
CREATE VARIABLE pose.theta REAL START theta0;
CREATE VARIABLE edge.valid BOOLEAN;
CREATE TEMPLATE anchor WEIGHT {-0.5 / ANCHOR_SD**2} USING gaussian AS
  SELECT pow(p.x - p.x0, 2) + pow(p.y - p.y0, 2) + pow(p.theta - p.theta0, 2) FROM pose p WHERE p.id = 0;
CREATE TEMPLATE measured WEIGHT -0.5 USING gaussian AS SELECT {CHI_SQUARE} {EDGES};
CREATE TEMPLATE switched WEIGHT -0.5 USING gaussian AS
  SELECT CASE WHEN e.valid THEN {CHI_SQUARE} ELSE 25 END {EDGES};
CREATE MODEL trusting AS (anchor, measured);
CREATE MODEL doubting AS (anchor, switched);
"""

Table = list[list[float]]


def read_graph(text: str) -> tuple[Table, Table]:
    rows = [line.split() for line in text.splitlines() if line]
    poses, edges = ([list(map(float, row[1:])) for row in rows if row[0] == tag] for tag in ("VERTEX_SE2", "EDGE_SE2"))
    return poses, edges


def store(database: Path, poses: Table, edges: Table) -> None:
    """Odometry is known to be valid, and closures are in doubt."""
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.executescript(TABLES)
        connection.executemany("INSERT INTO pose VALUES (?, ?, ?, ?, NULL, NULL, NULL)", poses)
        connection.executemany(f"INSERT INTO edge VALUES (NULL, {'?, ' * 11} NULL)", edges)
        connection.execute("UPDATE edge SET valid = 1 WHERE abs(a - b) = 1")
    sql(database, MODELS)


def time_rsmap(database: Path, statement: str) -> tuple[float, dict[str, Any]]:
    """The whole process's CPU time, and the statement's row."""
    command = [str(RSMAP), "sql", str(database), "--format", "json", "-c", f"{statement} WITH (threads = 1)"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0 or process.stdout is None:
            raise BenchmarkError(f"{statement} failed")
        return usage.ru_utime + usage.ru_stime, json.load(process.stdout)[0]


def best_rsmap(database: Path, statement: str) -> tuple[float, dict[str, Any]]:
    runs = [time_rsmap(database, statement) for _ in range(REPEATS)]
    return min(cpu_s for cpu_s, _ in runs), min((row for _, row in runs), key=lambda row: row["solve_s"])


def best_cpu_s(work: Callable[[], object], repeats: int = REPEATS) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def inferred_poses(database: Path) -> Table:
    return [list(row.values()) for row in sql(database, "SELECT x, y, theta FROM inferred_pose ORDER BY id")[0]]


def compare(folder: Path, text: str) -> dict[str, Any]:
    """Both optima are scored by GTSAM. Our process also starts up, reads the rows and writes the results."""
    database, g2o = folder / "graph.db", folder / "graph.g2o"
    store(database, *read_graph(text))
    g2o.write_text(text)
    graph, start = gtsam.readG2o(str(g2o), False)
    graph.add(gtsam.PriorFactorPose2(0, start.atPose2(0), gtsam.noiseModel.Isotropic.Sigma(3, ANCHOR_SD)))
    optimisers = (gtsam.GaussNewtonOptimizer, gtsam.LevenbergMarquardtOptimizer)
    theirs = min((optimiser(graph, start).optimize() for optimiser in optimisers), key=graph.error)

    def their_sds() -> Any:
        marginals = gtsam.Marginals(graph, theirs)
        return np.sqrt([marginals.marginalCovariance(key)[2, 2] for key in range(theirs.size())])

    map_s, row = best_rsmap(database, "INFER trusting MAP")
    ours = gtsam.Values()
    for key, pose in enumerate(inferred_poses(database)):
        ours.insert(key, gtsam.Pose2(*pose))
    with_sds_s, _ = best_rsmap(database, "INFER trusting")
    our_sds = [row["theta_sd"] for row in sql(database, "SELECT theta_sd FROM inferred_pose ORDER BY id")[0]]
    return {
        "status": row["status"],
        "iterations": row["sweeps"],
        "error": graph.error(ours),
        "gtsam_error": graph.error(theirs),
        "heading_sd_mismatch": np.max(np.abs(our_sds / their_sds() - 1)),
        "solve_s": row["solve_s"],
        "process_cpu_s": map_s,
        "process_with_sds_cpu_s": with_sds_s,
        "gtsam_read_cpu_s": best_cpu_s(lambda: gtsam.readG2o(str(g2o), False)),
        "gtsam_gauss_newton_cpu_s": best_cpu_s(lambda: optimisers[0](graph, start).optimize()),
        "gtsam_levenberg_marquardt_cpu_s": best_cpu_s(lambda: optimisers[1](graph, start).optimize()),
        "gtsam_sds_cpu_s": best_cpu_s(their_sds, 2),
    }


def with_false_closures(folder: Path, text: str) -> dict[str, Any]:
    """Adds copies of true closures between random poses, and gives every closure a switch."""
    poses, edges = read_graph(text)
    closures = [edge for edge in edges if abs(edge[0] - edge[1]) > 1]
    random = np.random.default_rng(0)
    false: Table = []
    while len(false) < FALSE_CLOSURES:
        a, b = random.integers(len(poses), size=2).tolist()
        if abs(a - b) > 1:
            false.append([a, b, *closures[random.integers(len(closures))][2:]])
    database = folder / "spoilt.db"
    store(database, poses, edges + false)
    cpu_s, row = time_rsmap(database, "INFER doubting")
    wrong = sql(
        database,
        f"""SELECT total(id > {len(edges)} AND valid) AS false_kept,
                   total(id <= {len(edges)} AND NOT valid) AS true_lost
            FROM inferred_edge""",
    )[0][0]
    gaps = np.subtract(inferred_poses(database), inferred_poses(folder / "graph.db"))[:, :2]
    return {
        "status": row["status"],
        "switches": len(closures) + len(false),
        **wrong,
        "rms_from_clean_m": np.sqrt(np.mean(np.sum(gaps**2, axis=1))),
        "process_cpu_s": cpu_s,
    }


def run() -> dict[str, Any]:
    figures: dict[str, Any] = {}
    for name, path in GRAPHS.items():
        text = gzip.decompress(data(f"indoor/pose-graphs/{path}").read_bytes()).decode()
        with tempfile.TemporaryDirectory() as folder:
            figures[name] = compare(Path(folder), text)
            figures[f"{name}_switched"] = with_false_closures(Path(folder), text)
        for key in (name, f"{name}_switched"):
            print(key, *(f"\n  {figure:32} {value}" for figure, value in figures[key].items()))
    return figures
