"""Mapping, correcting and exporting from Python."""

import json
import tempfile
import unittest
from pathlib import Path

import numpy as np

import rsmap


def two_rooms() -> bytes:
    """A PGM of two rooms of 4 x 5 m with a door between them."""
    plan = np.zeros((108, 172), np.uint8)
    plan[4:104, 4:84] = plan[4:104, 88:168] = plan[20:38, 84:88] = 254
    return b"P5 172 108 255\n" + plan.tobytes()


class MappingTest(unittest.TestCase):
    def test_a_map_is_made_corrected_and_exported(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            image, routes = Path(folder, "flat.pgm"), Path(folder, "flat.geojson")
            image.write_bytes(two_rooms())
            connection = rsmap.connect()
            with self.assertRaisesRegex(rsmap.Error, "the option colour does not apply"):
                connection.map_building(image, resolution=0.05, colour="red")
            map_id = connection.map_building(image, resolution=0.05, topic=None)
            connection.execute("UPDATE place SET name = 'Lounge' WHERE id = 2")
            connection.execute("INSERT INTO place_merge VALUES (1, 2)")
            connection.find_places()
            self.assertEqual(connection.map_building(image, resolution=0.05), map_id)
            self.assertEqual(connection.execute("SELECT id, name FROM place").fetchall(), [(1, "Lounge")])
            with self.assertWarnsRegex(rsmap.Warning, "has no edges"):
                connection.export_map(routes, name="flat")
            self.assertIn("Polygon", str(json.loads(routes.read_text())["features"]))
            with self.assertRaisesRegex(rsmap.Error, "there is no map called attic"):
                connection.export_map(routes, name="attic")


if __name__ == "__main__":
    unittest.main()
