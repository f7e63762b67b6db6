"""Doorways, rooms and hallways on the real COLD floors, against people's outlines, by `rsmap map` as it ships."""

import json
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import cv2
import numpy as np

from common import BenchmarkError, data, rsmap, sql
from rooms import Image, read

RESOLUTION_M = 0.02
MATCH_M = 0.75
ROOM, HALLWAY, DOORWAY = 1, 2, 3


def outlines(folder: Path) -> list[tuple[int, Image]]:
    """Each place's kind and corners, in metres from the image's bottom left. Doorways come last."""
    origin = re.search(r"origin: *\[([^,]*),([^,]*),", (folder / "map.yaml").read_text())
    if not origin:
        raise BenchmarkError(f"{folder}/map.yaml has no origin")
    places = [
        (
            DOORWAY if "-DW-" in name else HALLWAY if "-CR-" in name else ROOM,
            np.array([edge[0][:2] for edge in place["outline"]]) - [float(origin[1]), float(origin[2])],
        )
        for name, place in json.loads((folder / "labels.json").read_text())["rooms"].items()
    ]
    return sorted(places, key=lambda place: place[0])


def score_floor(folder: Path, scratch: Path) -> tuple[Counter[str], float]:
    database, labels = scratch / f"{folder.name}.db", scratch / "labels.png"
    rsmap("map", folder / "map.png", "--resolution", str(RESOLUTION_M), "-o", database, "--labels", labels)
    places, doors = sql(
        database,
        "SELECT id, type FROM inferred_place;"
        "SELECT c.x, c.y, yaw FROM connector c JOIN object o ON o.id = object_id WHERE c.type = 'door'",
    )
    grid = read(folder / "map.png", cv2.IMREAD_GRAYSCALE)

    def pixels(points: Image) -> Image:
        return np.column_stack([points[:, 0], len(grid) * RESOLUTION_M - points[:, 1]]) // RESOLUTION_M

    truth = np.zeros_like(grid)
    outlined = outlines(folder)
    for kind, corners in outlined:
        cv2.fillPoly(truth, [pixels(corners).astype(np.int32)], [kind])

    def is_outlined(points: Image) -> Image:
        columns, rows = pixels(points).astype(int).T
        return np.asarray(truth[rows, columns] > 0)

    kinds = np.zeros(65536, np.uint8)
    for place in places:
        kinds[place["id"]] = {"room": ROOM, "hallway": HALLWAY}.get(place["type"], 0)
    floor = (grid > 250) & np.isin(truth, [ROOM, HALLWAY])
    right_type = float(np.mean(kinds[read(labels, cv2.IMREAD_UNCHANGED)[floor]] == truth[floor]))

    true = np.array([(corners.min(0) + corners.max(0)) / 2 for kind, corners in outlined if kind == DOORWAY])
    found = np.array([[door["x"], door["y"]] for door in doors])
    step = 0.6 * np.array([[-np.sin(door["yaw"]), np.cos(door["yaw"])] for door in doors])
    distances = np.linalg.norm(true[:, None] - found, axis=2)
    matches = distances.min(0) < MATCH_M
    counts = Counter(
        true=len(true),
        # A second door at the same doorway counts as wrong.
        right=len(set(distances.argmin(0)[matches])),
        inside=int(np.sum(matches | (is_outlined(found + step) & is_outlined(found - step)))),
        touching=int(np.sum(matches | is_outlined(found))),
    )
    print(f"{folder.name}: {dict(counts)}, types {100 * right_type:.1f}", file=sys.stderr)
    return counts, right_type


def run() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        folders = sorted(path.parent for path in data("indoor/cold-floors").rglob("labels.json"))
        scores = [score_floor(folder, Path(scratch)) for folder in folders]
    total = sum((counts for counts, _ in scores), Counter[str]())
    return {
        "door_recall": round(100 * total["right"] / total["true"], 1),
        "door_precision": round(100 * total["right"] / total["inside"], 1),
        "door_precision_with_edge": round(100 * total["right"] / total["touching"], 1),
        "room_or_hallway": round(100 * float(np.mean([share for _, share in scores])), 1),
    }
