"""Recognising landmarks by spatiogram and by colour histogram, registering two robots' maps, and searching."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from common import RSMAP, data, rsmap, sql

Points = NDArray[Any]
Figures = dict[str, float]

MEASURES = {"accuracy": "spatiogram_match", "histogram_accuracy": "histogram_similarity"}
# Settings were chosen on the yards below 100.
YARDS = range(1000, 1008)


def read_view(path: Path) -> Points:
    """Rows of x, y, z, red, green and blue, with z up."""
    packed = path.read_bytes().split(b"DATA binary\n", 1)[1]
    right, down, ahead, _ = np.frombuffer(packed, "<f4").reshape(-1, 4).T
    blue, green, red, _ = np.frombuffer(packed, np.uint8).reshape(-1, 16)[:, 12:].T
    return np.column_stack([ahead, -right, -down, red, green, blue])


def without_table(points: Points) -> Points:
    """Cuts off the lowest 15 mm, and stands the rest on plain ground, so that no scrap of table tells which it is."""
    table_z = np.percentile(points[:, 2], 0.5)
    kept = points[points[:, 2] > table_z + 0.015]
    steps = np.arange(-0.3, 0.3, 0.008)
    x, y = (np.median(kept[:, :2], axis=0) + np.reshape(np.meshgrid(steps, steps, indexing="ij"), (2, -1)).T).T
    return np.vstack([kept, np.column_stack([x, y, np.full_like(x, table_z), np.full((len(x), 3), 128)])])


def real_objects(folder: Path) -> Figures:
    """Each quarter of the turn is held out in its turn, and each of its views takes the best match's name."""
    database, cloud = folder / "views.db", folder / "view.xyz"
    sql(database, "CREATE TABLE shot (name, thing, arc)")
    for thing in sorted(path for path in data("scene/multiview_objects").iterdir() if path.is_dir()):
        views = sorted(thing.glob("view*.pcd"))
        for number, view in enumerate(views):
            name = f"{thing.name} {number}"
            np.savetxt(cloud, without_table(read_view(view)), "%.4f %.4f %.4f %d %d %d")
            rsmap("map", cloud, "-o", database, "--name", name, "--columns", "x,y,z,red,green,blue",
                  "--setting", "indoor", "--voxel", "0.01", "--spatiograms", "single")  # fmt: skip
            sql(database, f"INSERT INTO shot VALUES ('{name}', '{thing.name}', {4 * number // len(views)})")
    sql(database, """CREATE TABLE seen AS SELECT name, thing, arc, spatiogram, max(width_m * height_m)
                     FROM shot JOIN map USING (name)
                     LEFT JOIN terrain_landmark ON map_id = map.id GROUP BY name""")  # fmt: skip
    figures = {}
    for key, measure in MEASURES.items():
        pairs = f"""SELECT a.name, a.thing = b.thing AS same, {measure}(a.spatiogram, b.spatiogram) AS similarity
                    FROM seen a JOIN seen b ON a.arc <> b.arc"""
        best = f"SELECT same AND similarity NOTNULL AS right_, max(similarity) FROM ({pairs}) GROUP BY name"
        figures[key] = sql(database, f"SELECT avg(right_) AS share FROM ({best})")[0][0]["share"]
        best = f"SELECT same, max(similarity) AS best FROM ({pairs}) GROUP BY name, same"
        other, same = sql(database, f"SELECT avg(best) AS mean FROM ({best}) GROUP BY same ORDER BY same")[0]
        figures |= {key.replace("accuracy", "same"): same["mean"], key.replace("accuracy", "other"): other["mean"]}
    return figures


def simulate(world: str, database: Path, seed: int) -> None:
    command = RSMAP.with_name("rsmap-simulate")
    subprocess.run([command, world, "--database", database, "--seed", str(seed), "--count", "1"], check=True)


def register(database: Path, own: str, other: Path) -> dict[str, Any]:
    rsmap("map", other, "-o", database, "--name", own)
    found = (
        f"SELECT r.* FROM map_registration r JOIN map ON id = map_id WHERE (name, robot) = ('{own}', '{other.stem}')"
    )
    return sql(database, found)[0][0]


def twins_told_apart(database: Path, measure: str) -> list[int]:
    """For each stack of the east robot whose twin the west robot saw too: whether the best of all matches is right."""
    rows = sql(database, f"""
        WITH known AS MATERIALIZED (
          SELECT l.id, l.map_id, stack, spatiogram, max(width_m * height_m)
          FROM terrain_landmark l JOIN true_frame f USING (map_id)
          JOIN true_stack s ON pow(f.x + l.x * cos(yaw) - l.y * sin(yaw) - s.x, 2)
                             + pow(f.y + l.x * sin(yaw) + l.y * cos(yaw) - s.y, 2) < 1
          GROUP BY l.map_id, stack)
        SELECT a.stack = b.stack AS right_, max({measure}(a.spatiogram, b.spatiogram)) FROM known a, known b
        WHERE a.map_id = 2 AND b.map_id = 1
          AND (SELECT count(DISTINCT stack) FROM known WHERE map_id = 1 AND stack / 2 = a.stack / 2) = 2
        GROUP BY a.id""")[0]  # fmt: skip
    return [row["right_"] for row in rows]


def search(database: Path, mixture: str, seed: int) -> float:
    """Milliseconds to find the best of 10,000 stored landmarks over all turns: the mean over the queries."""
    sql(database, f"UPDATE spatiogram_request SET mixture = '{mixture}'; DROP TABLE IF EXISTS stored")
    for robot in ("west", "east"):
        rsmap("map", database, "--name", f"{robot} {seed}")
    sql(database, """CREATE TABLE stored AS
                     WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 9999),
                     own AS MATERIALIZED (SELECT row_number() OVER () - 1 AS k, spatiogram
                                          FROM terrain_landmark WHERE map_id = 1)
                     SELECT spatiogram_move(spatiogram, 0, 0, 0, i) AS s
                     FROM n JOIN own ON k = i % (SELECT count(*) FROM own)""")  # fmt: skip
    start = time.perf_counter()
    found = sql(database, """SELECT (SELECT max(spatiogram_match(spatiogram, s)) FROM stored)
                             FROM terrain_landmark WHERE map_id = 2""")[0]  # fmt: skip
    return 1000 * (time.perf_counter() - start) / len(found)


def visited_twins(folder: Path, seeds: range) -> Figures:
    rights: dict[str, list[int]] = {key: [] for key in MEASURES}
    for seed in seeds:
        database = folder / f"twins-{seed}.db"
        simulate("twins", database, seed)
        for robot in ("west", "east"):
            rsmap("map", database, "--name", f"{robot} {seed}")
        for key, measure in MEASURES.items():
            rights[key] += twins_told_apart(database, measure)
    return {f"twins_{key}": fmean(values) for key, values in rights.items()} | {"twins": len(rights["accuracy"])}


def simulated_yards(folder: Path, seeds: range) -> Figures:
    rights: dict[str, list[int]] = {key: [] for key in MEASURES}
    errors = []
    strangers = 0
    for seed in seeds:
        database, shared = folder / f"{seed}.db", folder / f"east-{seed}.landmarks"
        simulate("landmarks", database, seed)
        rsmap("map", database, "--name", f"east {seed}", "--export", shared)
        found = register(database, f"west {seed}", shared)
        west, east = sql(database, "SELECT * FROM true_frame ORDER BY map_id")[0]
        if found["yaw"] is not None:
            origin = complex(west["x"], west["y"]) + complex(found["x"], found["y"]) * np.exp(1j * west["yaw"])
            turn = np.angle(np.exp(1j * (west["yaw"] + found["yaw"] - east["yaw"])))
            errors.append((abs(origin - complex(east["x"], east["y"])), abs(np.degrees(turn))))
        print(f"yard {seed}: {found['landmarks']} landmarks agree, {errors[-1:]}", file=sys.stderr)
        for key, measure in MEASURES.items():
            rights[key] += twins_told_apart(database, measure)
        if seed > seeds[0]:
            strangers += register(database, f"west {seed}", folder / f"east-{seed - 1}.landmarks")["yaw"] is not None
    metres, degrees = np.array(errors).T
    return {f"passing_twins_{key}": fmean(values) for key, values in rights.items()} | {
        "passing_twins": len(rights["accuracy"]),
        "registered": len(errors) / len(seeds),
        "other_yards_registered": strangers,
        "mean_error_m": metres.mean(),
        "worst_error_m": metres.max(),
        "worst_error_degrees": degrees.max(),
        "file_kib": shared.stat().st_size / 1024,
        "search_fused_ms": search(database, "fused", seed),
        "search_ms": search(database, "single", seed),
    }


def run() -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        figures = real_objects(Path(folder)) | visited_twins(Path(folder), YARDS) | simulated_yards(Path(folder), YARDS)
    return {key: round(value, 3) for key, value in figures.items()}
