"""Public scene graphs as the tables of queries/scenes/parts.sql, and the comparison of the models that label them."""

import contextlib
import csv
import sqlite3
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from common import ROOT, data, sql

QUERIES = ROOT / "queries" / "scenes"
CRF_OPTIONS = "method = 'likelihood', prior_variance = 0.5, iterations = 30"
FOLDS = 5
SCORED_FOLDS = (0, 2, 3, 4)


class Part(NamedTuple):
    id: int
    map_id: int
    kind: str
    label: str | None
    length: float
    width: float
    height: float
    elevation: float


Link = tuple[int, int]


def table(relative: str) -> list[dict[str, str]]:
    with data(relative).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def stanford() -> tuple[list[Part], list[Link]]:
    """Each room is a map. An object's elevation is above its room's floor."""
    parts, ids, floor = [], {}, 0.0
    for number, row in enumerate(table("scene/stanford_3dsg/nodes.tsv")):
        ids[row["graph"], row["node"]] = number
        width, length = sorted((float(row["size_x"]), float(row["size_y"])))
        height = float(row["size_z"])
        underside = float(row["z"]) - height / 2
        is_room = row["kind"] == "room"
        floor = underside if is_room else floor
        kind, elevation = ("place", floor) if is_room else ("object", underside - floor)
        parts.append(Part(number, int(row["graph"]), kind, row["label"], length, width, height, elevation))
    edges = table("scene/stanford_3dsg/edges.tsv")
    return parts, [(ids[row["graph"], row["source"]], ids[row["graph"], row["target"]]) for row in edges]


def homes() -> tuple[list[Part], list[Link]]:
    """DomestiGraph. A room with several labels stays in its graph, unlabelled and unscored."""
    parts: list[Part] = []
    ids: dict[tuple[str, str], int] = {}
    houses: dict[str, int] = {}
    for number, row in enumerate(table("scene/domestigraph/rooms.tsv")):
        ids[row["house"], row["room"]] = number
        width, length = sorted((float(row["size_x"]), float(row["size_z"])))
        height = float(row["size_y"])
        label = None if "/" in row["label"] else row["label"]
        house = houses.setdefault(row["house"], len(houses))
        parts.append(Part(number, house, "place", label, length, width, height, float(row["y"]) - height / 2))
    edges = table("scene/domestigraph/connections.tsv")
    return parts, [(ids[row["house"], row["room_a"]], ids[row["house"], row["room_b"]]) for row in edges]


@contextlib.contextmanager
def database_of(parts: Iterable[Part], links: Iterable[Link] = ()) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder) / "parts.db"
        with contextlib.closing(sqlite3.connect(database)) as connection, connection:
            connection.executescript((QUERIES / "parts.sql").read_text(encoding="utf-8"))
            connection.executemany("INSERT INTO scene_part VALUES (?, ?, ?, ?, ?, ?, ?, ?)", parts)
            connection.executemany("INSERT INTO scene_link VALUES (?, ?)", {tuple(sorted(link)) for link in links})
        yield database


def read(name: str) -> str:
    return f".read '{QUERIES / name}'\n"


def guesses(parts: list[Part], links: list[Link], hidden: set[int]) -> dict[str, dict[int, str]]:
    """Each model's labels for the hidden parts, whose own labels never enter the database."""
    learned = "map_id NOT IN (SELECT s.map_id FROM held_out s)"
    held_out = ", ".join(f"({map_id})" for map_id in {part.map_id for part in parts if part.id in hidden})
    runs = {
        "boosted_alone": f"LEARN parts_alone WHERE {learned} WITH (method = 'boosting'); INFER parts_alone;",
        "crf": f"LEARN parts_together WHERE {learned} WITH ({CRF_OPTIONS}); INFER parts_together;",
        "alone": f"LEARN parts_alone WHERE {learned} WITH (prior_variance = 1); INFER parts_alone;",
    }
    with database_of((part._replace(label=None) if part.id in hidden else part for part in parts), links) as database:
        sql(database, f"{read('joint.sql')}CREATE TABLE held_out (map_id); INSERT INTO held_out VALUES {held_out};")
        rows = {
            name: sql(database, f"{run} SELECT id, label FROM inferred_scene_part;")[-1] for name, run in runs.items()
        }
        best = "SELECT part_id AS id, label, max(p) FROM part_distribution GROUP BY 1;"
        rows["continuous"] = sql(database, read("joint_continuous.sql") + best)[-1]
    return {name: {row["id"]: row["label"] for row in found if row["id"] in hidden} for name, found in rows.items()}


def compare_models(parts: list[Part], links: list[Link]) -> dict[str, float]:
    """Holds out a fifth of the maps at a time. One fifth guided the models' design, and is only learned from."""
    right: dict[str, list[bool]] = defaultdict(list)
    for fold in SCORED_FOLDS:
        scored = [part for part in parts if part.map_id % FOLDS == fold and part.label]
        for name, labels in guesses(parts, links, {part.id for part in scored}).items():
            for part in scored:
                right[f"{name}_accuracy"].append(labels[part.id] == part.label)
                right[f"{name}_{part.kind}_accuracy"].append(labels[part.id] == part.label)
    figures = {name: fmean(marks) for name, marks in sorted(right.items())}
    alone = max(figures["alone_accuracy"], figures["boosted_alone_accuracy"])
    gains = {f"{name}_gain": figures[f"{name}_accuracy"] - alone for name in ("crf", "continuous")}
    return {"nodes": len(right["crf_accuracy"]), **figures, **gains}
