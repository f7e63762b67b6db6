"""Laser and camera, together and alone: on simulated streets, and on KITTI's frames with a real detector."""

import sqlite3
import subprocess
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

import numpy as np
from common import ROOT, RSMAP, data, rsmap, sql
from numpy.typing import NDArray

SIMULATE = RSMAP.with_name("rsmap-simulate")
TRAINING_STREETS = 40
TEST_SEEDS = range(2_000_000, 2_000_020)
KITTI_TYPES = {"Car": "car", "Van": "car", "Truck": "car", "Pedestrian": "person", "Cyclist": "person"}

# The camera's own CRF is boosted, as the laser's is. It is given the segments and their links, but no geometry.
CAMERA_ALONE = """
CREATE OR REPLACE TEMPLATE camera_only AS
  SELECT a.type, a.colours, a.texture, a.haar, a.sift, a.v, d.car, d.person, d.sign
  FROM appearance a LEFT JOIN look_score d ON d.primitive_id = a.primitive_id;
CREATE OR REPLACE TEMPLATE camera_links AS
  SELECT a.type = b.type AS same, abs(a.red - b.red) + abs(a.green - b.green) + abs(a.blue - b.blue) < 40
         AND a.type = b.type AS same_and_alike
  FROM cloud_link l JOIN appearance a ON a.primitive_id = l.a JOIN appearance b ON b.primitive_id = l.b;
CREATE OR REPLACE MODEL camera_alone AS (camera_only, camera_links);
"""

Labels = dict[tuple[int, int], str]


def labels(database: Path, query: str) -> Labels:
    """The query gives map_id, id and type."""
    return {(row["map_id"], row["id"]): row["type"] for row in sql(database, query)[-1]}


def scores(truth: Labels, found: Labels) -> tuple[float, float]:
    """Accuracy and mean F1."""
    right = Counter(label for key, label in truth.items() if found[key] == label)
    true, said = Counter(truth.values()), Counter(found[key] for key in truth)
    return right.total() / len(truth), float(np.mean([2 * right[one] / (true[one] + said[one]) for one in true]))


def camera_alone(folder: Path, test: Path) -> Labels:
    training = folder / "training.db"
    subprocess.run([SIMULATE, "camera", "--count", str(TRAINING_STREETS), "--database", training], check=True)
    definitions = (ROOT / "queries/looks.sql").read_text().split("\n--map")[0]
    learning = f"""UPDATE appearance SET type = a.type FROM annotation a WHERE a.primitive_id = appearance.primitive_id;
        LEARN camera_alone WITH (method = 'boosting', bins = 16, learning_rate = 0.4, iterations = 30);
        EXPORT MODEL camera_alone TO '{folder / "camera.sql"}'"""
    sql(training, definitions + CAMERA_ALONE + learning)
    inferring = "INFER camera_alone; SELECT map_id, primitive_id AS id, type FROM inferred_appearance"
    return labels(test, (folder / "camera.sql").read_text() + inferring)


def simulated(folder: Path) -> dict[str, float]:
    """Segments that the camera sees, on streets that no model was trained on."""
    found: dict[str, Labels] = {"laser": {}, "laser_and_image": {}, "together": {}}
    by_segment = "SELECT map_id, id, type FROM inferred_cloud_segment"
    images: list[str | Path] = ["--images", folder / "street.png", "--calibration", folder / "calib.txt"]
    options = {"laser": [], "laser_and_image": images, "together": [*images, "--detections", folder / "detections.csv"]}
    for seed in TEST_SEEDS:
        subprocess.run([SIMULATE, "camera", "--seed", str(seed), "--sample", folder], check=True)
        for name, more in options.items():
            rsmap("map", folder / "street.xyz", "-o", folder / f"{name}.db", *more)

    # Detections add primitives, so ids are counted from each map's first.
    def renumbered(some: Labels, database: Path) -> Labels:
        rows = sql(database, "SELECT map_id, min(id) AS id FROM cloud_segment GROUP BY 1")[0]
        first = {row["map_id"]: row["id"] for row in rows}
        return {(map_id, segment - first[map_id]): label for (map_id, segment), label in some.items()}

    for name in options:
        found[name] = renumbered(labels(folder / f"{name}.db", by_segment), folder / f"{name}.db")
    both = folder / "together.db"
    seen = "SELECT map_id, primitive_id AS id, a.type FROM appearance JOIN annotation a USING (primitive_id)"
    truth = renumbered(labels(both, seen), both)
    found["camera"] = renumbered(camera_alone(folder, both), both)
    figures: dict[str, float] = {"segments": len(truth)}
    for name, some in found.items():
        accuracy, mean_f1 = scores(truth, some)
        figures |= {f"{name}_accuracy": round(accuracy, 3), f"{name}_mean_f1": round(mean_f1, 3)}
    return figures


def kitti_truth(frame: str, points: NDArray[np.float64]) -> tuple[NDArray[np.str_], NDArray[np.bool_]]:
    """Each point's type by KITTI's boxes, and whether it counts: in the image, and in no region that is ignored."""
    lines = (line.split(":") for line in data(f"scene/kitti_object/calib/{frame}.txt").read_text().split("\n") if line)
    matrix = {key: np.array(numbers.split(), float).reshape(3, -1) for key, numbers in lines}
    camera = (points @ matrix["Tr_velo_to_cam"][:, :3].T + matrix["Tr_velo_to_cam"][:, 3]) @ matrix["R0_rect"].T
    projected = camera @ matrix["P2"][:, :3].T + matrix["P2"][:, 3]
    u, v = projected[:, 0] / projected[:, 2], projected[:, 1] / projected[:, 2]
    counts = (camera[:, 2] > 0) & (u >= 0) & (u < 1224) & (v >= 0) & (v < 370)
    types = np.full(len(points), "nothing")
    for line in data(f"scene/kitti_object/label_2/{frame}.txt").read_text().splitlines():
        name, *numbers = line.split()
        left, top, right, bottom, height, width, length, x, y, z, turn = map(float, numbers[3:])
        if name not in KITTI_TYPES:
            counts &= ~((u >= left) & (u <= right) & (v >= top) & (v <= bottom))
            continue
        dx, dy, dz = (camera - [x, y, z]).T
        along, across = dx * np.cos(turn) - dz * np.sin(turn), dx * np.sin(turn) + dz * np.cos(turn)
        inside = (abs(along) < length / 2 + 0.1) & (abs(across) < width / 2 + 0.1) & (dy > -height - 0.1)
        types[inside & (dy < -0.1)] = KITTI_TYPES[name]
    return types, counts


def kitti(folder: Path) -> dict[str, float]:
    """Points of cars and people: those found, those missed, and others that were taken for them."""
    tally: Counter[str] = Counter()
    root = data("scene/kitti_object")
    for image in sorted((root / "image_2").glob("*.png")):
        camera: list[str | Path] = ["--images", image, "--calibration", root / f"calib/{image.stem}.txt"]
        for name, more in {"laser": [], "together": [*camera, "--detector", data("scene/yolo_fastest")]}.items():
            database = folder / f"{name}-{image.stem}.db"
            rsmap("map", root / f"velodyne/{image.stem}.bin.gz", "-o", database, *more)
            with closing(sqlite3.connect(database)) as connection:
                rows = connection.execute(
                    "SELECT p.x, p.y, p.z, type FROM cloud_point p JOIN inferred_cloud_segment ON id = segment_id"
                ).fetchall()
            truth, counts = kitti_truth(image.stem, np.array([row[:3] for row in rows]))
            said = np.array([row[3] for row in rows])
            for kind in ("car", "person"):
                tally[f"kitti_{name}_{kind}_found"] += int(np.sum(counts & (truth == kind) & (said == kind)))
                tally[f"kitti_{name}_{kind}_missed"] += int(np.sum(counts & (truth == kind) & (said != kind)))
                tally[f"kitti_{name}_{kind}_false"] += int(np.sum(counts & (truth != kind) & (said == kind)))
    return dict(tally)


def run() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        return kitti(Path(folder)) | simulated(Path(folder))
