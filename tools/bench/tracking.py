"""Identity switches on simulated crossings, against nearest neighbours; and poles in three real consecutive scans."""

import itertools
import shutil
import sqlite3
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from common import ROOT, RSMAP, data, rsmap, sql

TUNING_SCENES = 30
TEST_SEED = 5_000_000
TEST_SCENES = 60
POLE_LABEL = 18
LEAST_POLE_POINTS = 5


@dataclass
class Scene:
    """Sightings in the order of time. A false one has the identity -1."""

    seconds: NDArray[np.float64]
    positions: NDArray[np.float64]
    identities: list[int]
    tracks: list[int]


def simulate(database: Path, seed: int, count: int) -> None:
    command = RSMAP.with_name("rsmap-simulate")
    subprocess.run([command, "crossings", "--database", database, f"--seed={seed}", f"--count={count}"], check=True)


def read_scenes(database: Path) -> list[Scene]:
    with closing(sqlite3.connect(database)) as connection:
        rows = connection.execute(
            "SELECT map_id, time_ns / 1e9, x, y, coalesce(true_track, -1), coalesce(track_id, 0) "
            "FROM sighting ORDER BY map_id, time_ns, id"
        ).fetchall()
    tables = [np.array(list(group)) for _, group in itertools.groupby(rows, lambda row: row[0])]
    return [Scene(t[:, 1], t[:, 2:4], t[:, 4].astype(int).tolist(), t[:, 5].astype(int).tolist()) for t in tables]


def match_nearest(scene: Scene, gate_m: float, memory_s: float, gain: float) -> list[int]:
    """Gives each frame's sightings to the live tracks by the least total distance within the gate.

    With a gain, tracks also have a velocity, which follows their sightings at that rate.
    """
    count = len(scene.seconds)
    positions, velocities = np.zeros((count, 2)), np.zeros((count, 2))
    last_seen, lengths = np.full(count, -np.inf), np.zeros(count)
    tracks = np.arange(count)
    for frame in np.split(np.arange(count), np.flatnonzero(np.diff(scene.seconds)) + 1):
        now = scene.seconds[frame[0]]
        live = np.flatnonzero(now - last_seen < memory_s)
        ages = (now - last_seen[live])[:, None]
        misses = scene.positions[frame] - (positions[live] + velocities[live] * ages)[:, None]
        distances = np.linalg.norm(misses, axis=2)
        old, new = linear_sum_assignment(np.minimum(distances, gate_m))
        near = distances[old, new] < gate_m
        old, new = old[near], new[near]
        tracks[frame[new]] = live[old]
        if gain:
            velocities[live[old]] += np.maximum(gain, 1 / lengths[live[old], None]) * misses[old, new] / ages[old]
        positions[tracks[frame]], last_seen[tracks[frame]] = scene.positions[frame], now
        lengths[tracks[frame]] += 1
    return [int(track) for track in tracks]


def changes(keys: list[int], values: list[int]) -> int:
    """How often a key comes with another value than the last time."""
    latest: dict[int, int] = {}
    count = 0
    for key, value in zip(keys, values, strict=True):
        count += latest.get(key, value) != value
        latest[key] = value
    return count


def score(scenes: list[Scene], answers: list[list[int]]) -> dict[str, float]:
    """A switch is a thing that changes its track, as in CLEAR MOT; a transfer is a track that changes its thing."""
    totals: Counter[str] = Counter()
    for scene, answer in zip(scenes, answers, strict=True):
        real = [identity >= 0 for identity in scene.identities]
        things, tracks = list(itertools.compress(scene.identities, real)), list(itertools.compress(answer, real))
        rows, columns = (np.unique(ids, return_inverse=True)[1] for ids in (things, tracks))
        overlap = np.zeros((rows.max() + 1, columns.max() + 1))
        np.add.at(overlap, (rows, columns), 1)
        matched = int(overlap[linear_sum_assignment(overlap, maximize=True)].sum())
        totals.update(switches=changes(things, tracks), transfers=changes(tracks, things), matched=matched, n=len(rows))
    return {
        "switches": totals["switches"],
        "transfers": totals["transfers"],
        "idf1": round(totals["matched"] / totals["n"], 3),
    }


def tuned_peer(tuning: list[Scene], test: list[Scene], gains: list[float]) -> dict[str, float]:
    """Its settings are those with the fewest switches on the tuning scenes."""

    def figures(scenes: list[Scene], setting: tuple[float, float, float]) -> dict[str, float]:
        return score(scenes, [match_nearest(scene, *setting) for scene in scenes])

    settings = itertools.product([2.0, 3.0, 4.0, 6.0, 8.0], [1.0, 2.0, 4.0], gains)
    best = min(settings, key=lambda setting: figures(tuning, setting)["switches"])
    return figures(test, best) | {"gate_m": best[0], "memory_s": best[1]}


def track(database: Path) -> float:
    """Runs the shipped model on every map, and returns the seconds that it took."""
    definitions, mark, procedure = (ROOT / "queries/tracks.sql").read_text().partition("\n--map ")
    weights = (ROOT / "queries/tracks.weights.sql").read_text()
    start = time.perf_counter()
    sql(
        database,
        f"BEGIN; REPLACE INTO map_in_hand SELECT id FROM map; {definitions}\n{weights}{mark}{procedure} COMMIT",
    )
    return time.perf_counter() - start


def crossings(folder: Path) -> dict[str, float]:
    simulate(folder / "tuning.db", 0, TUNING_SCENES)
    tuning = read_scenes(folder / "tuning.db")
    database = folder / "test.db"
    simulate(database, TEST_SEED, TEST_SCENES)
    seconds = track(database)
    test = read_scenes(database)
    figures = score(test, [scene.tracks for scene in test])
    figures |= {"sightings": sum(len(scene.tracks) for scene in test), "seconds": round(seconds, 1)}
    sql(
        database,
        "UPDATE sighting SET (length_m, width_m, height_m, look, type, guesses, seen_through) = "
        "(NULL, NULL, NULL, NULL, NULL, NULL, NULL)",
    )
    track(database)
    others = {
        "positions_only": score(test, [scene.tracks for scene in read_scenes(database)]),
        "nearest": tuned_peer(tuning, test, [0]),
        "predicting": tuned_peer(tuning, test, [0.15, 0.35]),
    }
    figures |= {f"{name}_{key}": value for name, other in others.items() for key, value in other.items()}
    return figures | {"switch_ratio": round(figures["switches"] / figures["nearest_switches"], 3)}


def true_poles(folder: Path) -> list[list[list[int]]]:
    """For each pole that people labelled in all three scans, the numbers of its points in each."""

    def matrix(line: str) -> NDArray[np.float64]:
        return np.vstack([np.array(line.split()[-12:], dtype=float).reshape(3, 4), [0, 0, 0, 1]])

    to_camera = matrix((folder / "calib.txt").read_text().splitlines()[-1])
    rows = []
    for frame, line in enumerate((folder / "poses.txt").read_text().splitlines()):
        pose = np.linalg.inv(to_camera) @ matrix(line) @ to_camera
        body = (folder / f"seq01_{frame:06}.pcd").read_bytes().partition(b"DATA binary\n")[2]
        scan = np.frombuffer(body, [("point", "<f4", 3), ("label", "<u4")])
        for number in np.flatnonzero(scan["label"] == POLE_LABEL):
            rows.append([*(pose @ [*scan["point"][number], 1])[:2], frame, number])
    table = np.array(rows)
    tree = KDTree(table[:, :2])
    count, pole_of = connected_components(tree.sparse_distance_matrix(tree, 0.5))
    poles = [
        [table[(pole_of == pole) & (table[:, 2] == frame), 3].astype(int).tolist() for frame in range(3)]
        for pole in range(count)
    ]
    return [pole for pole in poles if min(map(len, pole)) >= LEAST_POLE_POINTS]


def real_poles(folder: Path) -> dict[str, float]:
    """A pole keeps its identity if one still track has the most of its points in each scan."""
    scans = folder / "scans"
    scans.mkdir()
    for file in data("scene/semantickitti").glob("seq01_*"):
        shutil.copyfile(file, scans / (file.name if file.suffix == ".pcd" else file.name.removeprefix("seq01_")))
    database = folder / "scans.db"
    rsmap("map", scans, "-o", database)
    points = sql(
        database,
        "SELECT cloud.number - 1 AS frame, p.number, track_id FROM cloud_segment s JOIN cloud ON cloud.id = cloud_id "
        "JOIN sighting_part ON primitive_id = s.id JOIN sighting ON sighting.id = sighting_id "
        "CROSS JOIN cloud_point p ON p.segment_id = s.id; SELECT id FROM track WHERE moves_p > 0.5",
    )
    track_of = {(row["frame"], row["number"]): row["track_id"] for row in points[0]}
    moving = {row["id"] for row in points[1]}
    poles = true_poles(scans)
    kept = 0
    for pole in poles:
        votes = [Counter(track_of.get((frame, number)) for number in numbers) for frame, numbers in enumerate(pole)]
        tracks = {vote.most_common(1)[0][0] for vote in votes}
        kept += len(tracks) == 1 and not tracks & {None, *moving}
    return {"poles": len(poles), "poles_kept": kept}


def run() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        return crossings(Path(folder)) | real_poles(Path(folder))
