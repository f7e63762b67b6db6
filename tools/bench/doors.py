"""Doors and walls, by `rsmap map` as it ships: in scans cast in real floor plans, and against people's labels."""

import gzip
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from common import ROOT, RSMAP, Rows, data, rsmap, sql
from door_scans import Plan, Points, build_plan, cross, write_log

MODEL = ROOT / "queries" / "walls.sql"

# The templates that each variant lacks. The shipped model adds those on whole objects, in stages, to the last.
ABLATION = {
    "local": ["line_by_line", "point_by_line", "candidate_walls", "like_its_peers", "hallway_doors_alike"],
    "links": ["candidate_walls", "like_its_peers", "hallway_doors_alike"],
    "global": ["candidate_walls", "hallway_doors_alike"],
}


class Floor(NamedTuple):
    name: str
    plan: Plan
    echoes: NDArray[np.int64]


def columns(rows: Rows, *names: str) -> Points:
    return np.array([[row[name] for name in names] for row in rows], float).reshape(-1, len(names))


def of_map(database: Path, name: str, table: str, condition: str = "true") -> Rows:
    query = f"SELECT * FROM {table} WHERE map_id = (SELECT id FROM map WHERE name = '{name}') AND {condition}"
    return sql(database, query)[0]


def matched(truth: Points, found: Points, within_m: float) -> NDArray[np.bool_]:
    """Which true doors are found, if each found one counts once."""
    near = cdist(truth, found) <= within_m
    rows, chosen = linear_sum_assignment(~near)
    return np.isin(np.arange(len(truth)), rows[near[rows, chosen]])


def lies_on_door(plan: Plan, line: Points) -> bool:
    """Whether over half of the line is along shut doors that face its way."""
    length_m = float(np.linalg.norm(line[1] - line[0]))
    along = (line[1] - line[0]) / length_m
    leaves = plan.faces[plan.face_doors >= 0] - line[0]
    stations = np.clip(leaves @ along, 0, length_m)
    is_near = np.abs(cross(along, leaves)).max(axis=1) < 0.15
    return bool(np.maximum(stations[:, 1] - stations[:, 0], 0)[is_near].sum() > length_m / 2)


def count_doors(database: Path, floor: Floor) -> Counter[str]:
    plan = floor.plan
    lines = of_map(database, floor.name, "inferred_scan_line")
    is_door = np.array([lies_on_door(plan, ends) for ends in columns(lines, "x1", "y1", "x2", "y2").reshape(-1, 2, 2)])
    types = np.array([line["type"] for line in lines])
    # A door counts if the laser hit it, or the wall beside it, twenty times.
    seen = plan.faces[floor.echoes >= 20].reshape(-1, 2)
    doors = [door for door in plan.doors if cdist(np.vstack(door.sides), seen).min() < 0.11]
    found = columns(of_map(database, floor.name, "object", "type = 'door'"), "x", "y")
    is_found = matched(np.array([np.vstack(door.sides).mean(axis=0) for door in doors]).reshape(-1, 2), found, 0.5)
    is_shut = np.array([door.shut for door in doors], bool)
    counts = {
        "segments": len(lines),
        "door_segments": is_door.sum(),
        "called_door": (types == "door").sum(),
        "rightly_door": (is_door & (types == "door")).sum(),
        "rightly_wall": (~is_door & (types == "wall")).sum(),
        "shut": is_shut.sum(),
        "shut_found": (is_found & is_shut).sum(),
        "open": (~is_shut).sum(),
        "open_found": (is_found & ~is_shut).sum(),
        "objects": len(found),
    }
    return Counter({key: int(count) for key, count in counts.items()})


def score(database: Path, floors: list[Floor]) -> dict[str, float]:
    n = sum((count_doors(database, floor) for floor in floors), Counter[str]())
    print(dict(n), file=sys.stderr)
    figures = {
        "door_f1": 2 * n["rightly_door"] / (n["door_segments"] + n["called_door"]),
        "door_precision": n["rightly_door"] / n["called_door"],
        "door_recall": n["rightly_door"] / n["door_segments"],
        "wall_recall": n["rightly_wall"] / (n["segments"] - n["door_segments"]),
        "shut_object_recall": n["shut_found"] / n["shut"],
        "open_object_recall": n["open_found"] / n["open"],
        "object_precision": (n["shut_found"] + n["open_found"]) / n["objects"],
    }
    return {key: round(value, 3) for key, value in figures.items()}


def map_floors(buildings: list[Path], database: Path) -> list[Floor]:
    """One floor of each building, since the others are near copies."""
    floors = []
    for building in buildings:
        random = np.random.default_rng(int(building.name[1:8]))
        plan = build_plan(min(building.glob("*.gz")), random)
        log = database.with_name(f"{building.name}.log")
        floors.append(Floor(building.name, plan, write_log(plan, log, random)))
        rsmap("map", log, "-o", database)
    return floors


def without(model: str, templates: list[str]) -> str:
    """The models before the first that lacks a template keep their shipped weights, and the others are learned."""
    changed = model
    for template in templates:
        changed, uses = re.subn(rf"(?m)^(CREATE OR REPLACE MODEL .*), {template}\b", r"\1", changed)
        assert uses == 1, template
    for line, name in re.findall(r"(?m)^(CREATE OR REPLACE MODEL (\w+) .*)", model):
        if line not in changed:
            break
        changed = re.sub(rf"(?m)^--train LEARN {name}\b.*", "", changed)
    # No variant has a template to learn in its last stage.
    changed = re.sub(r"(?m)^--train LEARN hanging.*", "", changed)
    return changed.replace("\n--map ", "\n" + MODEL.with_suffix(".weights.sql").read_text() + "--map ")


def simulate(database: Path) -> Path:
    arguments = re.findall(r"(?m)^--simulate (.*)", MODEL.read_text())[0].split()
    subprocess.run([RSMAP.with_name("rsmap-simulate"), *arguments, "--database", database], check=True)
    return database


def ablate(database: Path, floors: list[Floor], simulated: Path) -> dict[str, float]:
    """Trains each variant on the simulated maps, and runs it in place of the shipped model."""
    variant, trained, copy = (database.with_name(name) for name in ("variant.sql", "trained.sql", "copy.db"))
    undo = """PRAGMA foreign_keys = ON; DELETE FROM wall_door;
              DELETE FROM connector WHERE id IN (SELECT id FROM scan_line);
              DELETE FROM object WHERE id NOT IN (SELECT object_id FROM connector WHERE object_id NOT NULL);
              REPLACE INTO map_in_hand (map_id) SELECT id FROM map;"""
    figures = {}
    for name, templates in ABLATION.items():
        variant.write_text(without(MODEL.read_text(), templates))
        rsmap("train", simulated, "--model", variant, "-o", trained)
        shutil.copy(database, copy)
        sql(copy, f"{undo} BEGIN; {trained.read_text()} COMMIT;")
        figures[f"ablation_{name}_f1"] = score(copy, floors)["door_f1"]
    return figures


def tagged_doors(floor: str) -> Points:
    """The middle of each tag, in metres from the grid's corner."""
    lines = data(f"scene/mit_stata/{floor}.tag").read_text().splitlines()
    tags = [np.array(re.findall(r"([\d.]+),([\d.]+)", line), float) for line in lines if line.startswith("tag:door ")]
    return np.array([(tag.min(axis=0) + tag.max(axis=0)) / 2 * 0.1 for tag in tags])


def write_stata_grid(floor: str, image: Path) -> None:
    """With the thresholds of ROS's map server."""
    content = gzip.decompress(data(f"scene/mit_stata/{floor}.cmf.gz").read_bytes())
    start = content.index(b"GRIDMAP   ") + 10
    width, height = np.frombuffer(content, "<i4", 2, start)
    occupied = np.frombuffer(content, "<f4", width * height, start + 12).reshape(width, height).T[::-1]
    cv2.imwrite(
        str(image), np.select([occupied > 0.65, (occupied >= 0) & (occupied < 0.196)], [0, 254], 205).astype("u1")
    )


def stata(folder: Path) -> dict[str, float]:
    """Floor 1 has a log, in a frame of its own, and floor 8 only a grid."""
    database = folder / "stata.db"
    write_stata_grid("floor8", folder / "floor8.png")
    rsmap("map", folder / "floor8.png", "--resolution", "0.1", "--walls", "-o", database)
    rsmap("map", data("scene/mit_stata/floor1_laser_scanmatch.log.gz"), "--name", "floor1", "-o", database)
    figures, hits, tags = {}, 0, 0
    for floor, shift_m in (("floor1", (-151.0, -55.6)), ("floor8", (0, 0))):
        found = columns(of_map(database, floor, "object", "type = 'door'"), "x", "y") + shift_m
        is_found = matched(tagged_doors(floor), found, 1)
        figures[f"stata_{floor}_recall"] = round(float(is_found.mean()), 3)
        figures[f"stata_{floor}_precision"] = round(int(is_found.sum()) / max(1, len(found)), 3)
        hits, tags = hits + int(is_found.sum()), tags + len(is_found)
    return figures | {"stata_recall": round(hits / tags, 3)}


def semantic2d(folder: Path) -> dict[str, float]:
    """By length, the share of the lines in each of people's classes that get the same one."""
    resolution_m = 0.025  # Not stated; a three-seat sofa is then 2.4 m long.
    database = folder / "semantic2d.db"
    source = data("indoor/semantic2d-sample")
    rsmap("map", source / "img.png", "--resolution", str(resolution_m), "--walls", "-o", database)
    labels = np.array(Image.open(source / "label.png"))
    classes = {
        1: "furniture",
        2: "door",
        3: "door",
        5: "wall",
        6: "furniture",
        7: "furniture",
        8: "furniture",
        9: "wall",
    }
    lengths: Counter[tuple[str | None, bool]] = Counter()
    for line in sql(database, "SELECT type, length_m, x, y FROM inferred_scan_line JOIN primitive USING (id)")[0]:
        truth = classes.get(labels[len(labels) - 1 - int(line["y"] / resolution_m), int(line["x"] / resolution_m)])
        lengths[truth, line["type"] == truth] += line["length_m"]
    return {
        f"semantic2d_{name}_recall": round(lengths[name, True] / (lengths[name, True] + lengths[name, False]), 3)
        for name in ("wall", "furniture", "door")
    }


def run() -> dict[str, float]:
    buildings = sorted(path for path in data("indoor/kth-floorplans").iterdir() if path.is_dir())
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # Failures were studied on other buildings than these.
        floors = map_floors(buildings[::3], folder / "kth.db")
        figures = score(folder / "kth.db", floors) | stata(folder) | semantic2d(folder)
        return figures | ablate(folder / "kth.db", floors, simulate(folder / "simulated.db"))
