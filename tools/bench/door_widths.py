"""Doors among other gaps, by width alone, on buildings that training has not seen: queries/relational/door_widths.sql.

The made-up buildings are run twice, the second time with the same doors everywhere, where there is nothing to adapt
to. The KTH plans are real: there a door is a portal, and the other gaps are the segments of walls and windows.
"""

import gzip
import math
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from common import data
from relational import load, query_file, scores

# Building, hallway, width in metres, and whether it is a door.
Gap = tuple[int, int, float, bool]

BUILDINGS = 200
# Deviations of the logarithm of a width.
BETWEEN_BUILDINGS, BETWEEN_HALLWAYS, WITHIN_HALLWAY = 0.12, 0.03, 0.025
ODD_DOORS = 0.05


def made_up(differ: bool) -> Iterator[Gap]:
    """Doors are about 0.9 m wide, but a few are double. Other gaps are anything around 1.1 m."""
    draw = random.Random(0)
    for building in range(BUILDINGS):
        of_building = math.log(0.9) + differ * draw.gauss(0, BETWEEN_BUILDINGS)
        for hallway in range(draw.randint(1, 5)):
            of_hallway = of_building + differ * draw.gauss(0, BETWEEN_HALLWAYS)
            for _ in range(draw.randint(4, 20)):
                if draw.random() < 0.5:
                    yield building, hallway, 1.1 * draw.lognormvariate(0, 0.4), False
                else:
                    leaves = 2 if draw.random() < ODD_DOORS else 1
                    yield building, hallway, leaves * draw.lognormvariate(of_hallway, WITHIN_HALLWAY), True


def kth() -> Iterator[Gap]:
    """A floor stands for the hallway. Segments that no door could be as short or as long as are left out."""
    folders = sorted(path for path in data("indoor/kth-floorplans").iterdir() if path.is_dir())
    for building, folder in enumerate(folders):
        for floor, path in enumerate(sorted(folder.glob("*.gz"))):
            plan = ElementTree.fromstring(gzip.decompress(path.read_bytes()))
            scale = next(plan.iter("Scale")).attrib
            if float(scale["RealDistance"]) <= 0:
                continue
            metres = float(scale["RealDistance"]) / float(scale["PixelDistance"])
            for space in plan.iter("space"):
                for segment in space.iter("linesegment"):
                    x1, y1, x2, y2 = (float(segment.attrib[name]) for name in ("x1", "y1", "x2", "y2"))
                    width = metres * math.hypot(x2 - x1, y2 - y1)
                    door = segment.get("type") == "Portal"
                    # A door is drawn from both sides, and its twin would give it away.
                    if 0.5 <= width <= 2.5 and not (door and segment.get("target", "") > space.get("name", "")):
                        yield building, floor, width, door


def run() -> dict[str, float]:
    figures = {}
    for name, gaps in (("differing", made_up(True)), ("alike", made_up(False)), ("kth", kth())):
        with tempfile.TemporaryDirectory() as folder:
            database = Path(folder) / "gaps.db"
            rows = ((None, *gap, "test" if gap[0] % 2 else "train") for gap in gaps)
            load(database, "gap", "id INTEGER PRIMARY KEY, building, hallway, width_m, door, split", rows)
            for row in scores(database, query_file("door_widths")):
                figures[f"{name}_gaps"] = row["n"]
                figures[f"{name}_{row['model']}_accuracy"] = row["accuracy"]
                figures[f"{name}_{row['model']}_log_loss"] = row["log_loss"]
    return figures
