"""Whether places keep their ids and names while a real map grows, judged by people's rooms."""

import sys
import tempfile
from collections import Counter
from pathlib import Path

import cv2
import numpy as np

from common import data, rsmap, sql
from rooms import Image, larger_than, read


def places_of_rooms(places: Image, rooms: Image) -> dict[int, int]:
    """Each room's place, where the two share at least half of each. Any other has no place to call its own."""
    found = {}
    for room in np.unique(rooms[rooms > 0]):
        overlaps = np.bincount(places[rooms == room], minlength=2)
        place = 1 + int(overlaps[1:].argmax())
        if 2 * overlaps[place] >= max(overlaps.sum(), np.count_nonzero(places == place)):
            found[int(room)] = place
    return found


def map_snapshot(folder: Path, database: Path) -> Image:
    labels = database.with_suffix(".png")
    rsmap("map", folder / "map.png", "--resolution", "0.05", "-o", database, "--name", "floor", "--labels", labels)
    return read(labels, cv2.IMREAD_UNCHANGED)


def follow(snapshots: list[Path], rooms: Image, *, naming: bool) -> dict[str, float]:
    """With `naming`, a user names each room's place when it first has one."""
    counts: Counter[str] = Counter()
    before: dict[int, int] = {}
    named: set[int] = set()
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder, "map.db")
        for snapshot in snapshots:
            places = map_snapshot(snapshot, database)
            now = places_of_rooms(places, rooms)
            counts["steps"] += len(before.keys() & now.keys())
            counts["kept"] += len(before.items() & now.items())
            print(f"{snapshot.name}: {len(now)} rooms, {len(before.items() & now.items())} kept", file=sys.stderr)
            before = now
            for room in now.keys() - named if naming else ():
                sql(database, f"UPDATE place SET name = '{room}' WHERE id = {now[room]} AND name IS NULL")
                named.add(room)
        names = sql(database, "SELECT id, name FROM place WHERE name NOTNULL")[0]
    if not naming:
        return {"ids_kept": round(counts["kept"] / counts["steps"], 3), "room_steps": counts["steps"]}
    right = sum(np.mean(places[rooms == int(row["name"])] == row["id"]) >= 0.5 for row in names)
    return {"names_given": len(named), "names_on_their_rooms": int(right)}


def run() -> dict[str, float]:
    folder = data("indoor/rose2-real-maps/partial/Freiburg_Building_079")
    snapshots = sorted(folder.iterdir(), key=lambda path: int(path.name.removeprefix("map")))
    rooms = larger_than(read(snapshots[-1] / "gt.png", cv2.IMREAD_COLOR) @ np.array([1, 256, 65536]), 200)
    return follow(snapshots, rooms, naming=False) | follow(snapshots, rooms, naming=True)
