"""Middlebury's motorcycle, from its two images to a cloud, against the measured disparity."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.spatial.transform import Rotation

from common import data, rsmap

FOCAL_PX, CX, CY, OFFSET_PX, BASELINE_MM = 994.978, 311.193, 254.877, 31.086, 193.001


def run() -> dict[str, float]:
    pair = data("scene/stereo_motorcycle")
    with tempfile.TemporaryDirectory() as folder:
        calibration, database = Path(folder, "calib.txt"), Path(folder, "map.db")
        matrices = (f"cam{i}=[{FOCAL_PX} 0 {CX + i * OFFSET_PX}; 0 {FOCAL_PX} {CY}; 0 0 1]\n" for i in (0, 1))
        calibration.write_text("".join(matrices) + f"baseline={BASELINE_MM}\n")
        rsmap("map", pair / "left.png", "--right", pair / "right.png", "--calibration", calibration, "-o", database)
        with closing(sqlite3.connect(database)) as connection:
            points = np.array(connection.execute("SELECT x, y, z FROM cloud_point").fetchall())
            pose = connection.execute("SELECT x, y, z, qx, qy, qz, qw FROM camera_frame").fetchone()
    x, y, z = Rotation.from_quat(pose[3:]).inv().apply(points - pose[:3]).T
    truth = np.asarray(Image.open(pair / "disparity_x256.png")) / 256
    true_px = truth[np.rint(y / z * FOCAL_PX + CY).astype(int), np.rint(x / z * FOCAL_PX + CX).astype(int)]
    known = true_px > 0
    scale = FOCAL_PX * BASELINE_MM / 1000
    return {
        "answered": round(known.sum() / (truth > 0).sum(), 3),
        "within_2_px": round(np.mean(abs(scale / z - OFFSET_PX - true_px)[known] <= 2), 3),
        "median_error_mm": round(1000 * np.median(abs(z - scale / (true_px + OFFSET_PX))[known]), 1),
    }
