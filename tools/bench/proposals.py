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


def run() -> dict[str, object]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_scenes(folder)
        rsmap("map", folder / "images", "-o", folder / "map.db", "--proposal-trials", str(TRIALS))
        rows = sql(
            folder / "map.db",
            f"IMPORT '{folder / 'true_box.csv'}';\n{read('tune_proposals.sql')}"
            "SELECT image, alpha, beta, avg(weighted_iou) AS iou, avg(best_iou > 0.5) AS recall "
            "FROM proposal_fit GROUP BY 1, 2, 3;",
        )[-1]
    fits = {(row["image"], (row["alpha"], row["beta"])): row for row in rows}
    images, settings = (sorted(set(keys)) for keys in zip(*fits, strict=True))
    tuned = {
        image: max(settings, key=lambda setting: sum(fits[other, setting]["iou"] for other in images if other != image))
        for image in images
    }
    figures: dict[str, object] = {"tuned_parameters": tuned}
    for name, chosen in (("default", dict.fromkeys(images, DEFAULT)), ("tuned", tuned)):
        figures[f"{name}_weighted_iou"] = fmean(fits[pair]["iou"] for pair in chosen.items())
        figures[f"{name}_recall"] = fmean(fits[pair]["recall"] for pair in chosen.items())
    figures["scenes_improved"] = sum(fits[image, tuned[image]]["iou"] > fits[image, DEFAULT]["iou"] for image in images)
    return figures
