"""Time and memory of `rsmap map` on 10,000 x 10,000 grids that are built over from edge to edge."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

from common import RSMAP, BenchmarkError, data, sql
from rooms import read

SIDE = 10_000
TILES = {
    "drawn": "indoor/bormann-rooms/test_maps/lab_a_scan_furnitures.png",
    "scanned": "indoor/rose2-real-maps/full/map23/map.png",
}


def run() -> dict[str, float]:
    figures: dict[str, float] = {}
    for name, path in TILES.items():
        tile = read(data(path), cv2.IMREAD_GRAYSCALE)
        with tempfile.TemporaryDirectory() as folder:
            image, database = Path(folder, "large.png"), Path(folder, "large.db")
            cv2.imwrite(str(image), np.tile(tile, [SIDE // side + 1 for side in tile.shape])[:SIDE, :SIDE])
            start = time.perf_counter()
            command = subprocess.Popen([RSMAP, "map", image, "--resolution", "0.05", "-o", database], stdout=2)
            _, status, usage = os.wait4(command.pid, 0)
            if status != 0:
                raise BenchmarkError(f"rsmap map failed on the {name} grid")
            figures[f"{name}_seconds"] = round(time.perf_counter() - start, 1)
            figures[f"{name}_gib"] = round(usage.ru_maxrss / 2**20, 2)
            figures[f"{name}_places"] = sql(database, "SELECT count(*) AS n FROM place")[0][0]["n"]
    return figures
