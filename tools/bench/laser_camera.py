"""Laser and camera, together and alone: on simulated streets, and on KITTI's frames with a real detector."""

import sqlite3
import subprocess
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from common import ROOT, RSMAP, data, rsmap, sql

SIMULATE = RSMAP.with_name("rsmap-simulate")
TRAINING_STREETS = 30
TEST_SEEDS = range(2_000_000, 2_000_010)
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

SEEN_SEGMENTS = "SELECT primitive_id AS id, a.type FROM appearance JOIN annotation a USING (primitive_id)"


def labels(database: Path, query: str) -> dict[int, str]:
    """The query gives id and type."""
    return {row["id"]: row["type"] for row in sql(database, query)[-1]}


def scores(truth: list[str], found: list[str]) -> tuple[float, float]:
    """Accuracy and mean F1."""
    right = Counter(label for label, other in zip(truth, found, strict=True) if label == other)
    true, said = Counter(truth), Counter(found)
    return right.total() / len(truth), float(np.mean([2 * right[one] / (true[one] + said[one]) for one in true]))


def train_camera_alone(folder: Path) -> str:
    """Returns the SQL that labels a database's segments with it."""
    training = folder / "training.db"
    subprocess.run([SIMULATE, "camera", "--count", str(TRAINING_STREETS), "--database", training], check=True)
    definitions = (ROOT / "queries/looks.sql").read_text().split("\n--map")[0]
    learning = f"""UPDATE appearance SET type = a.type FROM annotation a WHERE a.primitive_id = appearance.primitive_id;
        LEARN camera_alone WITH (method = 'boosting', bins = 16, learning_rate = 0.4, iterations = 30);
        EXPORT MODEL camera_alone TO '{folder / "camera.sql"}'"""
    sql(training, definitions + CAMERA_ALONE + learning)
    inferring = "INFER camera_alone; SELECT primitive_id AS id, type FROM inferred_appearance"
    return (folder / "camera.sql").read_text() + inferring


def simulated(folder: Path) -> dict[str, float]:
    """Segments that the camera sees, on streets that no model was trained on."""
    camera_alone = train_camera_alone(folder)
    images: list[str | Path] = ["--images", folder / "street.png", "--calibration", folder / "calib.txt"]
    options = {"laser": [], "laser_and_image": images, "together": [*images, "--detections", folder / "detections.csv"]}
    truth: list[str] = []
    found: dict[str, list[str]] = {name: [] for name in (*options, "camera")}
    for seed in TEST_SEEDS:
        subprocess.run([SIMULATE, "camera", "--seed", str(seed), "--sample", folder], check=True)
        said = {}
        for name, more in options.items():
            rsmap("map", folder / "street.xyz", "-o", folder / f"{name}-{seed}.db", *more)
            said[name] = labels(folder / f"{name}-{seed}.db", "SELECT id, type FROM inferred_cloud_segment")
        seen = labels(folder / f"together-{seed}.db", SEEN_SEGMENTS)
        said["camera"] = labels(folder / f"together-{seed}.db", camera_alone)
        truth += seen.values()
        for name, some in said.items():
            found[name] += [some[segment] for segment in seen]
    figures: dict[str, float] = {"segments": len(truth)}
    for name, answers in found.items():
        accuracy, mean_f1 = scores(truth, answers)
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
