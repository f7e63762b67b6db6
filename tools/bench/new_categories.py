"""Three objects as new categories of a ResNet-18, each from 10 rendered views, on a third of its turn that is held out.

A view is right if its object beats the other two and the network's own 1,000 classes.
"""

import shutil
import tempfile
import time
from pathlib import Path
from statistics import fmean
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from coloured_clouds import read_pcd
from common import data, rsmap, sql
from resnet import write_resnet

EXAMPLES = 10
ARCS = 3
SIDE = 224
STRANGERS = ("rgbd_sequence/*.color.png", "kitti_object/image_2/*.png", "stereo_motorcycle/left.png")


def above_table(points: NDArray[Any]) -> NDArray[Any]:
    """Scraps of table would give an object away. The table is the level plane with the most of the lowest points."""
    lowest = points[points[:, 1] > np.percentile(points[:, 1], 99) - 0.04]
    corners = lowest[np.random.default_rng(0).integers(len(lowest), size=(3, 500))]
    normals = np.cross(corners[1] - corners[0], corners[2] - corners[0])
    normals *= np.sign(normals[:, 1:2]) / (1e-12 + np.linalg.norm(normals, axis=1, keepdims=True))
    offsets = np.sum(normals * corners[0], axis=1)
    best = np.argmax(np.sum(np.abs(lowest @ normals.T - offsets) < 0.002, axis=0) * (normals[:, 1] > 0.95))
    return np.asarray(points @ normals[best] < offsets[best] - 0.008)


def rendered(path: Path) -> NDArray[Any]:
    """The points as discs on grey, as the camera saw them, zoomed until the object fills the image."""
    cloud = read_pcd(path)
    points = np.stack([cloud[axis] for axis in "xyz"], axis=1)
    kept = above_table(points)
    points, colours = points[kept], cloud["bgr"][kept]
    spots = points[:, :2] / points[:, 2:]
    low, high = np.percentile(spots, [2, 98], axis=0)
    pixels = np.rint((spots - (low + high) / 2) * 0.85 * SIDE / max(high - low) + SIDE / 2).astype(int)
    image = np.full((SIDE, SIDE, 3), 128, np.uint8)
    for point in np.argsort(-points[:, 2]):
        cv2.circle(image, pixels[point].tolist(), 3, colours[point].tolist(), -1)
    return image


def write_split(folder: Path, views: dict[str, list[NDArray[Any]]], arc: int) -> None:
    (folder / "queries").mkdir(parents=True)
    for name, images in views.items():
        (folder / "examples" / name).mkdir(parents=True)
        first, last = (len(images) * end // ARCS for end in (arc, arc + 1))
        rest = images[last:] + images[:first]
        for number in np.linspace(0, len(rest) - 1, EXAMPLES).round().astype(int):
            cv2.imwrite(str(folder / "examples" / name / f"{number}.png"), rest[number])
        for number in range(first, last):
            cv2.imwrite(str(folder / "queries" / f"{name}-{number}.png"), images[number])
    for number, path in enumerate(path for pattern in STRANGERS for path in sorted(data("scene").glob(pattern))):
        shutil.copy(path, folder / "queries" / f"stranger-{number}.png")


def run() -> dict[str, float]:
    objects = sorted(path for path in data("scene/multiview_objects").iterdir() if path.is_dir())
    views = {path.name: [rendered(view) for view in sorted(path.glob("*.pcd"))] for path in objects}
    answers, seconds = [], []
    with tempfile.TemporaryDirectory() as name:
        network = Path(name) / "resnet18.onnx"
        write_resnet(network)
        for arc in range(ARCS):
            folder = Path(name) / str(arc)
            write_split(folder, views, arc)
            start = time.perf_counter()
            options = ("--scene-model", network, "--scene-examples", folder / "examples")
            rsmap("map", folder / "queries", "-o", folder / "map.db", *options)
            seconds.append(time.perf_counter() - start)
            rows = sql(folder / "map.db", "SELECT image, category FROM inferred_scene_frame;")[0]
            answers += [(row["image"].split("-")[0], row["category"]) for row in rows]
    held_out = [truth == answer for truth, answer in answers if truth in views]
    return {
        "views": len(held_out),
        "accuracy": fmean(held_out),
        "strangers_claimed": fmean(answer in views for truth, answer in answers if truth not in views),
        "seconds": fmean(seconds),
    }
