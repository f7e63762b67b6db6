"""EdgeBoxes on each scene of mOSD, with its default parameters and with those that are best on the other scenes."""

import tempfile
from pathlib import Path
from statistics import fmean

import cv2
import numpy as np

from coloured_clouds import read_pcd
from common import data, rsmap, sql
from scene_parts import read

TRIALS = 20
DEFAULT = (0.65, 0.75)
FIRST_OBJECT = 2


def write_scenes(folder: Path) -> None:
    """A label's tens are the object, and its units the part."""
    boxes = ["image,x1,y1,x2,y2"]
    (folder / "images").mkdir()
    for path in sorted(data("scene/mosd").glob("*.pcd")):
        cloud = read_pcd(path)
        cv2.imwrite(str(folder / "images" / f"{path.stem}.png"), cloud["bgr"].reshape(480, 640, 3))
        objects = cloud["label"].reshape(480, 640) // 10
        for number in np.unique(objects[objects >= FIRST_OBJECT]):
            y, x = np.nonzero(objects == number)
            boxes.append(f"{path.stem}.png,{x.min() - 0.5},{y.min() - 0.5},{x.max() + 0.5},{y.max() + 0.5}")
    (folder / "true_box.csv").write_text("\n".join(boxes), encoding="utf-8")


def compare(database: Path, boxes: Path) -> dict[str, object]:
    """The query file chooses the parameters, and is not shown the boxes of the scene that they are for."""
    tuning = read("tune_proposals.sql")
    rows = sql(
        database,
        f"IMPORT '{boxes}' INTO every_box; CREATE TABLE true_box AS SELECT * FROM every_box;\n{tuning}"
        "SELECT image, alpha, beta, count(*) AS objects, sum(weighted_iou) AS iou, sum(best_iou > 0.5) AS found "
        "FROM proposal_fit GROUP BY 1, 2, 3;",
    )[-1]
    fits = {(row["image"], (row["alpha"], row["beta"])): row for row in rows}
    tuned = {}
    for image in sorted({row["image"] for row in rows}):
        others = f"DELETE FROM true_box; INSERT INTO true_box SELECT * FROM every_box WHERE image <> '{image}';\n"
        best = sql(database, others + tuning)[-1][0]
        tuned[image] = (best["alpha"], best["beta"])
    figures: dict[str, object] = {"tuned_parameters": tuned}
    for name, chosen in (("default", dict.fromkeys(tuned, DEFAULT)), ("tuned", tuned)):
        scenes = [fits[pair] for pair in chosen.items()]
        objects = sum(scene["objects"] for scene in scenes)
        figures[f"{name}_weighted_iou"] = sum(scene["iou"] for scene in scenes) / objects
        figures[f"{name}_weighted_iou_by_scene"] = fmean(scene["iou"] / scene["objects"] for scene in scenes)
        figures[f"{name}_recall"] = sum(scene["found"] for scene in scenes) / objects
    return figures


def run() -> dict[str, object]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_scenes(folder)
        rsmap("map", folder / "images", "-o", folder / "map.db", "--proposal-trials", str(TRIALS))
        return compare(folder / "map.db", folder / "true_box.csv")
