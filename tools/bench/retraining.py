"""What real labels add: each real building is mapped with the shipped weights, trained further on the other four."""

import contextlib
import sqlite3
import sys
import tempfile
from pathlib import Path
from statistics import fmean

import numpy as np

from common import rsmap
from rooms import Case, compare, map_image, robot_maps

# Maps of one building are held out together.
SAME_BUILDING = {"map15": "freiburg_building79", "map23": "NOGT-intel_map", "map_with_clutter": "g4s_y2"}

# People drew only the rooms' extents, so the kind of each region and passage is the model's likeliest that fits them.
ANNOTATE = """
    REPLACE INTO annotation
    SELECT r.id, iif(room = 0, 'outside', coalesce(nullif(p.type, 'outside'), 'room')), room
    FROM true_room JOIN primitive r USING (id) LEFT JOIN inferred_place p ON p.id = place_id ;
    REPLACE INTO annotation
    SELECT id, label, NULL FROM (
      SELECT p.id, label, max(p) FROM passage p JOIN belief_passage_type USING (id)
      JOIN true_room a ON a.id = region1 JOIN true_room b ON b.id = region2
      WHERE (label IN ('door', 'wall')) = (a.room <> b.room) GROUP BY p.id);
"""


def building_of(case: Case) -> str:
    return SAME_BUILDING.get(case.image.parent.name, case.image.parent.name)


def add_annotated(database: Path, case: Case) -> None:
    rsmap("map", case.image, "--resolution", str(case.resolution_m), "-o", database)
    with contextlib.closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("CREATE TEMP TABLE true_room (id INTEGER PRIMARY KEY, room)")
        regions = connection.execute("SELECT id, runs FROM region WHERE map_id = (SELECT max(id) FROM map)")
        for region, blob in regions.fetchall():
            runs = np.frombuffer(blob, np.int32).reshape(-1, 3)
            cells = [case.rooms[row : row + 1, first : first + count].ravel() for row, first, count in runs]
            rooms, counts = np.unique(np.concatenate([*cells, [0]]), return_counts=True)
            connection.execute("INSERT INTO true_room VALUES (?, ?)", (region, int(rooms[counts.argmax()])))
        connection.executescript(ANNOTATE)


def run() -> dict[str, float]:
    cases = list(robot_maps())
    before, after = [], []
    for building in sorted({building_of(case) for case in cases}):
        with tempfile.TemporaryDirectory() as folder:
            database, model = Path(folder, "others.db"), Path(folder, "model.sql")
            for case in cases:
                if building_of(case) != building:
                    add_annotated(database, case)
            rsmap("train", database, "-o", model)
            for case in cases:
                if building_of(case) == building:
                    before.append(compare(map_image(case.image, case.resolution_m).places, case.rooms)["iou"])
                    mapped = map_image(case.image, case.resolution_m, "--model", model)
                    after.append(compare(mapped.places, case.rooms)["iou"])
                    print(f"{case.image.parent.name}: IoU {before[-1]:.1f} to {after[-1]:.1f}", file=sys.stderr)
    return {"shipped_iou": round(fmean(before), 2), "retrained_iou": round(fmean(after), 2)}
