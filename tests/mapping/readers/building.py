"""A mapped building for the tests of its exports."""

import os
import sqlite3
import subprocess
import tempfile
import unittest
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

RESOLUTION = 0.05
ORIGIN = (-7.0, 3.0, 0.4)
# Everything that markup or a template could take for its own.
ODD_NAME = '</script></title><b id=bold>Zoë\'s "lab" & {style} <!-- ]]>'


def floor_plan() -> NDArray[np.uint8]:
    """A hallway around a solid core, with four rooms above it. Each room has a table."""
    plan = np.full((380, 396), 205, np.uint8)
    plan[16:364, 16:380] = 0
    plan[124:360, 20:376] = 254
    plan[164:320, 60:336] = 0
    plan[168:316, 64:332] = 205
    for left in range(20, 370, 90):
        plan[20:120, left : left + 86] = 254
        plan[120:124, left + 20 : left + 38] = 254
        plan[88:98, left + 24 : left + 44] = 0
    return plan


def to_map(row: float, column: float) -> tuple[float, float]:
    """The centre of a cell, by map_server's convention."""
    offset = complex(column + 0.5, len(floor_plan()) - row - 0.5) * RESOLUTION * np.exp(1j * ORIGIN[2])
    return ORIGIN[0] + offset.real, ORIGIN[1] + offset.imag


class Building(unittest.TestCase):
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        plan = floor_plan()
        (cls.folder / "ring.pgm").write_bytes(b"P5 %d %d 255\n" % plan.shape[::-1] + plan.tobytes())
        (cls.folder / "ring.yaml").write_text(f"image: ring.pgm\nresolution: {RESOLUTION}\norigin: {list(ORIGIN)}\n")
        cls.rsmap("map", "ring.yaml", "-o", "map.db", "--name", ODD_NAME)
        cls.sql("UPDATE place SET name = ? WHERE id = (SELECT min(id) FROM room_overview)", ODD_NAME)
        cls.sql("UPDATE place SET name = CAST(x'41ff01e2' AS TEXT) WHERE id = (SELECT max(id) FROM room_overview)")
        cls.sql(
            "INSERT INTO object (id, map_id, type, place_id, x, y) SELECT 900, 1, ?, min(id), ?, ? FROM room_overview",
            ODD_NAME,
            *to_map(40, 40),
        )

    @classmethod
    def rsmap(cls, *arguments: str) -> None:
        subprocess.run([os.environ["RSMAP"], *arguments], cwd=cls.folder, check=True, stdout=subprocess.DEVNULL)

    @classmethod
    def sql(cls, statement: str, *values: object) -> list[Any]:
        with closing(sqlite3.connect(cls.folder / "map.db", isolation_level=None)) as connection:
            return connection.execute(statement, values).fetchall()

    @classmethod
    def export(cls, name: str, *options: str) -> Path:
        cls.rsmap("export", "map.db", "-o", name, *options)
        return cls.folder / name
