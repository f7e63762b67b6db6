"""Oakland's street scans in five classes, scored for each point: queries/segments.sql, trained on one file by
`rsmap train` and run on the 15 test files by `rsmap map`. Beside it are the same features without links, and in a
random forest."""

import json
import re
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier  # type: ignore[import-untyped,import-not-found,unused-ignore]

from common import ROOT, RSMAP, data, rsmap, sql

CLASSES_FILE = Path(__file__).with_suffix(".classes")
CLASS_OF = dict(line.split() for line in CLASSES_FILE.read_text().splitlines() if not line.startswith("#"))
CLASSES = sorted(set(CLASS_OF.values()))
TEMPLATES = ("segment_shape", "segment_setting")
SHAPES = ("ground", "plane", "cylinder", "lump")

Counts = dict[int, NDArray[np.int64]]


def true_counts(database: sqlite3.Connection) -> Counts:
    """For each segment, its points of each class, by the labels in the files."""
    counts: Counts = {}
    index = {int(label): CLASSES.index(name) for label, name in CLASS_OF.items()}
    for map_id, source in database.execute("SELECT id, source FROM map").fetchall():
        truth = np.array([index.get(label, len(CLASSES)) for label in np.loadtxt(source, usecols=3, dtype=int)])
        blocks = "SELECT id, numbers FROM cloud_segment JOIN cloud_block ON segment_id = id WHERE map_id = ?"
        for segment, numbers in database.execute(blocks, (map_id,)):
            found = np.bincount(truth[np.frombuffer(numbers, "<u4")], minlength=len(CLASSES) + 1)
            counts[segment] = counts.get(segment, 0) + found[:-1]
    return counts


def scores(prefix: str, counts: Counts, labels: dict[int, str]) -> dict[str, float]:
    confusion = np.zeros((len(CLASSES), len(CLASSES)), int)
    for segment, found in counts.items():
        confusion[:, CLASSES.index(labels[segment])] += found
    f1 = 2 * confusion.diagonal() / (confusion.sum(0) + confusion.sum(1))
    figures = {"accuracy": confusion.trace() / confusion.sum(), "mean_f1": f1.mean()}
    if not prefix:
        figures |= {f"{name}_f1": value for name, value in zip(CLASSES, f1, strict=True)}
    errors = int(confusion.sum() - confusion.trace())
    return {prefix + key: round(float(value), 4) for key, value in figures.items()} | {prefix + "errors": errors}


def forest_labels(database: sqlite3.Connection, model: str) -> dict[int, str]:
    """Learns from the segments whose type is known, with the items of the model's own templates."""
    items = ", ".join(re.findall(rf"{name} AS\s+SELECT type,(.*?)FROM", model, re.DOTALL)[0] for name in TEMPLATES)
    rows = database.execute(f"SELECT id, type, {items} FROM cloud_segment").fetchall()
    features = np.array([[row[2] == shape for shape in SHAPES] + list(row[3:]) for row in rows], float)
    known = [at for at, row in enumerate(rows) if row[1]]
    forest = RandomForestClassifier(200, random_state=0).fit(features[known], [rows[at][1] for at in known])
    return dict(zip((row[0] for row in rows), forest.predict(features), strict=True))


def map_with_peak_mib(file: Path, model: Path, database: Path) -> int:
    report = database.with_suffix(".kib")
    command: list[str | Path] = ["time", "-f", "%M", "-o", report, RSMAP, "map", file, "--model", model, "-o", database]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return int(report.read_text()) // 1024


def against_pcl(files: list[Path]) -> dict[str, float]:
    build = RSMAP.parents[1]
    subprocess.run(["cmake", "--build", build, "--target", "rsmap-normals"], check=True, stdout=subprocess.DEVNULL)
    figures: dict[str, float] = json.loads(subprocess.check_output([RSMAP.with_name("rsmap-normals"), *files]))
    return figures | {"features_speedup": round(figures["pcl_normals_seconds"] / figures["features_seconds"], 1)}


def run() -> dict[str, float]:
    files = sorted(data("scene/oakland").glob("*.xyz_label_conf.gz"))
    [training] = [file for file in files if "part3_an" in file.name]
    tests = [file for file in files if not re.search("part3_a[mn]", file.name)]
    with tempfile.TemporaryDirectory() as folder:
        model, path = Path(folder, "mine.sql"), Path(folder, "maps.db")
        rsmap("train", training, "--model", "segments", "--classes", CLASSES_FILE, "-o", model)
        start = time.perf_counter()
        peak_mib = max(map_with_peak_mib(file, model, path) for file in tests)
        seconds = time.perf_counter() - start

        with closing(sqlite3.connect(path)) as database:
            counts = true_counts(database)
            inferred = "SELECT id, type FROM inferred_cloud_segment"
            figures = scores("", counts, dict(database.execute(inferred).fetchall()))
            [options] = re.findall(r"LEARN segments .*(WITH .*);", (ROOT / "queries/segments.sql").read_text())
            training_id = len(tests) + 1
            sql(
                path,
                f"""IMPORT '{training}' WITH (classes = '{CLASSES_FILE}');
                UPDATE cloud_segment SET type = (SELECT type FROM annotation WHERE primitive_id = id)
                WHERE map_id = {training_id};
                CREATE MODEL unlinked AS ({", ".join(TEMPLATES)});
                LEARN unlinked WHERE map_id = {training_id} {options};
                INFER unlinked WHERE map_id < {training_id}""",
            )
            figures |= scores("unlinked_", counts, dict(database.execute(inferred).fetchall()))
            figures |= scores("forest_", counts, forest_labels(database, model.read_text()))
    # Those that no labelling of whole segments avoids.
    figures["least_errors"] = sum(int(found.sum() - found.max()) for found in counts.values())
    figures["error_ratio"] = round(figures["errors"] / figures["unlinked_errors"], 3)
    figures["points"] = sum(int(found.sum()) for found in counts.values())
    figures |= {"seconds": round(seconds, 2), "peak_mib": peak_mib}
    return figures | against_pcl(tests)
