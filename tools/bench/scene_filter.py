"""queries/scenes.sql on simulated walks. The classifier is right 68% of the time, and errs in runs of 10 frames."""

import csv
import itertools
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from common import RSMAP, rsmap, sql

SEEDS = range(2_000_000, 2_000_010)

ANSWERS = """
SELECT resolution_m FROM grid;
SELECT f.category AS smoothed, s.category AS raw, max(p)
FROM inferred_scene_frame f JOIN scene_score s ON s.frame_id = f.id GROUP BY f.id ORDER BY f.id;
SELECT x, y, area_m2, category FROM inferred_scene_cell;
SELECT place_id, category, max(p) FROM place_scene GROUP BY 1;
"""


def rows_of(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def tally(folder: Path, seed: int) -> dict[str, float]:
    subprocess.run([RSMAP.with_name("rsmap-simulate"), "scenes", "--sample", folder, "--seed", str(seed)], check=True)
    database, labels = folder / "map.db", folder / "labels.png"
    scores = folder / "walk.scenes.csv"
    rsmap("map", folder / "building.yaml", "-o", database, "--scene-scores", scores, "--labels", labels)
    (grid,), frames, cells, places = sql(database, ANSWERS)
    pixel_m = grid["resolution_m"]
    true_places, found_places = (np.asarray(cv2.imread(str(path), -1)) for path in (folder / "true_places.png", labels))
    categories = {int(row["place"]): row["category"] for row in rows_of(folder / "true_categories.csv")}
    truths = [row["category"] for row in rows_of(folder / "true_walk.csv")]
    is_right = [frame["raw"] == truth for frame, truth in zip(frames, truths, strict=True)]
    counts: dict[str, float] = defaultdict(float)
    counts["frames"] = len(frames)
    counts["raw"] = sum(is_right)
    counts["error_runs"] = sum(not right for right, _ in itertools.groupby(is_right))
    counts["smoothed"] = sum(frame["smoothed"] == truth for frame, truth in zip(frames, truths, strict=True))
    for cell in cells:
        place = true_places[-1 - int(cell["y"] / pixel_m), int(cell["x"] / pixel_m)]
        counts["cells_m2"] += cell["area_m2"]
        counts["cells_right_m2"] += cell["area_m2"] * (categories.get(place) == cell["category"])
    for row in places:
        for place, pixels in enumerate(np.bincount(true_places[found_places == row["place_id"]])):
            counts["places_m2"] += pixels * pixel_m**2
            counts["places_right_m2"] += pixels * pixel_m**2 * (categories.get(place) == row["category"])
    counts["floor_m2"] = np.count_nonzero(found_places) * pixel_m**2
    return counts


def run() -> dict[str, float]:
    tallies = []
    for seed in SEEDS:
        with tempfile.TemporaryDirectory() as folder:
            tallies.append(tally(Path(folder), seed))
    total = {name: sum(counts[name] for counts in tallies) for name in tallies[0]}
    return {
        "frames": total["frames"],
        "classifier_accuracy": total["raw"] / total["frames"],
        "frames_per_error": (total["frames"] - total["raw"]) / total["error_runs"],
        "smoothed_accuracy": total["smoothed"] / total["frames"],
        "area_accuracy": total["cells_right_m2"] / total["cells_m2"],
        "worst_area_accuracy": min(counts["cells_right_m2"] / counts["cells_m2"] for counts in tallies),
        "mapped_share": total["cells_m2"] / total["floor_m2"],
        "place_area_accuracy": total["places_right_m2"] / total["places_m2"],
        "place_mapped_share": total["places_m2"] / total["floor_m2"],
    }
