"""The shipped outdoor model on real scans: its labels against SemanticKITTI's, and a whole KITTI scan's time."""

import gzip
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import fmean, median

import numpy as np
from numpy.typing import NDArray

from common import data, rsmap, sql

# For each class: SemanticKITTI's training ids, and rsmap's segment types. Points with other ids are not scored.
CLASSES = {
    "ground": ([9, 10, 11, 12, 17], ["street", "pavement", "parking", "green"]),
    "building": ([13], ["wall"]),
    "vegetation": ([15, 16], ["foliage", "trunk"]),
    "car": ([1], ["car"]),
    "pole": ([18, 19], ["pole"]),
}
OTHER = len(CLASSES)
# The segments' own templates are learned first and alone, so without the others they are a fair model.
WITHOUT_CONTEXT = """UPDATE rs_weight SET value = 0 WHERE template = 'segment_links';
                     INFER street_segments WITH (method = 'bp', beliefs = 'best');"""
Labels = NDArray[np.int64]


def split_scan(scan: Path, unlabelled: Path) -> Labels:
    """Writes the points alone, and returns their classes."""
    header, body = scan.read_bytes().split(b"DATA binary\n", 1)
    fields = {line.split()[0]: line.split()[1:] for line in header.decode().splitlines()}
    label_type = f"<{fields['TYPE'][3].lower()}{fields['SIZE'][3]}"
    points = np.frombuffer(body, [("position", "<f4", 3), ("label", label_type)], int(fields["POINTS"][0]))
    np.savetxt(unlabelled, points["position"], "%.4f")
    truth = np.full(len(points), OTHER)
    for number, (ids, _) in enumerate(CLASSES.values()):
        truth[np.isin(points["label"], ids)] = number
    return truth


def inferred(database: Path, points: int) -> Labels:
    numbers = {kind: number for number, (_, kinds) in enumerate(CLASSES.values()) for kind in kinds}
    labels = np.full(points, OTHER)
    with closing(sqlite3.connect(database)) as connection:
        query = "SELECT type, numbers FROM inferred_cloud_segment JOIN cloud_block ON segment_id = id"
        for kind, block in connection.execute(query):
            labels[np.frombuffer(block, "<u4")] = numbers.get(kind, OTHER)
    return labels


def overlaps(truth: Labels, found: Labels) -> dict[str, float]:
    scored = truth != OTHER
    pairs = ((name, truth[scored] == number, found[scored] == number) for number, name in enumerate(CLASSES))
    return {name: float((true & said).sum() / (true | said).sum()) for name, true, said in pairs}


def score_labels(folder: Path) -> dict[str, float]:
    truths, together, alone = [], [], []
    for scan in sorted(data("scene/semantickitti").glob("*.pcd")):
        database, points = folder / f"{scan.stem}.db", folder / f"{scan.stem}.xyz"
        truths.append(split_scan(scan, points))
        print(rsmap("map", points, "-o", database), end="", file=sys.stderr)
        together.append(inferred(database, len(truths[-1])))
        sql(database, WITHOUT_CONTEXT)
        alone.append(inferred(database, len(truths[-1])))
    figures = {}
    for suffix, found in (("", together), ("_without_context", alone)):
        ious = overlaps(np.concatenate(truths), np.concatenate(found))
        figures[f"mean_iou{suffix}"] = fmean(ious.values())
        figures |= {f"{name}_iou{suffix}": iou for name, iou in ious.items()}
    return figures


def scan_seconds(folder: Path) -> float:
    """The median wall time of the whole command, from a .bin file to a new database."""
    seconds = []
    for packed in sorted(data("scene/kitti_object/velodyne").glob("*.bin.gz")):
        scan = folder / packed.stem
        scan.write_bytes(gzip.decompress(packed.read_bytes()))
        start = time.perf_counter()
        rsmap("map", scan, "-o", scan.with_suffix(".db"))
        seconds.append(time.perf_counter() - start)
    return median(seconds)


def run() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        figures = score_labels(Path(folder)) | {"scan_seconds": scan_seconds(Path(folder))}
    return {key: round(value, 3) for key, value in figures.items()}
