"""Room segmentation against people's, on drawn plans and on real robots' maps, by `rsmap map` as it ships."""

import json
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from common import BenchmarkError, data, rsmap, sql

Image = NDArray[Any]


class Case(NamedTuple):
    image: Path
    resolution_m: float
    rooms: Image


class Mapped(NamedTuple):
    places: Image
    hallways: list[int]
    seconds: float


def read(path: Path, flags: int) -> Image:
    image = cv2.imread(str(path), flags)
    if image is None:
        raise BenchmarkError(f"cannot read {path}")
    return image


def larger_than(labels: Image, pixels: int) -> Image:
    """The same labels, with 0 in place of those that cover too few pixels."""
    _, inverse, counts = np.unique(labels, return_inverse=True, return_counts=True)
    return np.where(counts[inverse].reshape(labels.shape) > pixels, labels, 0)


def drawn_plans(suffix: str) -> Iterator[Case]:
    for truth in sorted(data("indoor/bormann-rooms/test_maps").glob("*_gt_segmentation.png")):
        _, rooms = cv2.connectedComponents((read(truth, cv2.IMREAD_GRAYSCALE) > 250).astype(np.uint8))
        yield Case(truth.with_name(truth.name.replace("_gt_segmentation", suffix)), 0.05, rooms)


def robot_maps() -> Iterator[Case]:
    folder = data("indoor/rose2-real-maps")
    for name, resolution_m in json.loads((folder / "resolutions.json").read_text()).items():
        colours = read(folder / "full" / name / "gt.png", cv2.IMREAD_COLOR) @ np.array([1, 256, 65536])
        yield Case(folder / "full" / name / "map.png", resolution_m, larger_than(colours, 200))


def map_image(image: Path, resolution_m: float, *options: str | Path) -> Mapped:
    with tempfile.TemporaryDirectory() as folder:
        database, labels = Path(folder, "map.db"), Path(folder, "labels.png")
        start = time.perf_counter()
        rsmap("map", image, "--resolution", str(resolution_m), "-o", database, "--labels", labels, *options)
        seconds = time.perf_counter() - start
        rows = sql(database, "SELECT id, type FROM inferred_place")[0]
        hallways = [row["id"] for row in rows if row["type"] == "hallway"]
        return Mapped(read(labels, cv2.IMREAD_UNCHANGED), hallways, seconds)


def compare(places: Image, rooms: Image) -> dict[str, float]:
    """Each room against the place that overlaps it most, and each place against its room, in percent."""
    common = tuple(slice(min(sizes)) for sizes in zip(places.shape, rooms.shape, strict=True))
    places, rooms = larger_than(places[common], 100), larger_than(rooms[common], 100)

    def best_overlaps(own: Image, other: Image) -> Iterator[tuple[int, int, int]]:
        areas = np.bincount(other.ravel())
        for label in np.unique(own[own > 0]):
            overlaps = np.bincount(other[own == label], minlength=2)
            best = 1 + int(overlaps[1:].argmax())
            yield int(overlaps[best]), int(overlaps.sum()), int(areas[best]) if overlaps[best] else 0

    of_rooms = list(best_overlaps(rooms, places))
    return {
        "recall": 100 * fmean(both / room for both, room, _ in of_rooms),
        "precision": 100 * fmean([both / place for both, place, _ in best_overlaps(places, rooms)] or [0]),
        "iou": 100 * fmean(both / (room + place - both) for both, room, place in of_rooms),
    }


def room_or_hallway() -> float:
    """The share of people's room and hallway pixels that get the same type, averaged over maps."""
    room_grey, hallway_grey = 77, 115
    folder = data("indoor/bormann-rooms/place_labels/training_maps")
    shares = []
    for path in sorted(folder.glob("*.png")):
        truth = read(path, cv2.IMREAD_GRAYSCALE)
        with tempfile.TemporaryDirectory() as scratch:
            floor = Path(scratch, "floor.png")
            cv2.imwrite(str(floor), np.where(truth > 0, 255, 0).astype(np.uint8))
            mapped = map_image(floor, 0.05)
        found = np.where(np.isin(mapped.places, mapped.hallways), hallway_grey, room_grey) * (mapped.places > 0)
        shares.append(float(np.mean((found == truth)[np.isin(truth, [room_grey, hallway_grey])])))
        print(f"types {path.stem}: {100 * shares[-1]:.1f}", file=sys.stderr)
    return 100 * fmean(shares)


def run() -> dict[str, float]:
    figures: dict[str, float] = {}
    sets = {"empty": drawn_plans(""), "furnished": drawn_plans("_furnitures"), "real": robot_maps()}
    for name, cases in sets.items():
        rows = []
        for case in cases:
            mapped = map_image(case.image, case.resolution_m)
            rows.append(compare(mapped.places, case.rooms) | {"seconds": mapped.seconds})
            print(f"{name} {case.image.parent.name}/{case.image.stem}: IoU {rows[-1]['iou']:.1f}", file=sys.stderr)
        figures |= {f"{name}_{key}": round(fmean(row[key] for row in rows), 2) for key in rows[0]}
    return figures | {"room_or_hallway": round(room_or_hallway(), 2)}
