"""Reads the exports with other people's readers."""

import importlib
import json
import math
import unittest
from typing import Any
from xml.etree import ElementTree

import numpy as np
from building import ODD_NAME, ORIGIN, RESOLUTION, Building, floor_plan, to_map

# These come without types.
geometry = importlib.import_module("shapely.geometry")
ops = importlib.import_module("shapely.ops")
spark_dsg = importlib.import_module("spark_dsg")
yaml = importlib.import_module("yaml")


class GeoJson(Building):
    def features(self, *kinds: str, where: str = "1") -> list[Any]:
        collection = json.loads(self.export("routes.geojson", "--where", where).read_text())
        return [feature for feature in collection["features"] if feature["geometry"]["type"] in kinds]

    def test_it_has_what_the_route_server_requires(self) -> None:
        for where in ("1", "type = 'room'"):
            features = self.features("Point", "LineString", "MultiLineString", where=where)
            ids = [feature["properties"]["id"] for feature in features]
            self.assertEqual(sorted(ids), list(range(len(ids))))
            nodes = {f["properties"]["id"]: f for f in features if f["geometry"]["type"] == "Point"}
            self.assertEqual({node["properties"]["frame"] for node in nodes.values()}, {"map"})
            edges = {(f["properties"]["startid"], f["properties"]["endid"]): f for f in features[len(nodes) :]}
            self.assertGreater(len(edges), 7)
            for (start, end), edge in edges.items():
                self.assertIn((end, start), edges)
                ends = [nodes[node]["geometry"]["coordinates"] for node in (start, end)]
                self.assertEqual(edge["geometry"]["coordinates"], [ends])
            for feature in features:
                self.assertNotIn(None, feature["properties"]["metadata"].values())

    def test_routes_reach_everything_by_short_ways_that_keep_clear_of_obstacles(self) -> None:
        nodes = self.features("Point")
        obstacles = np.array([to_map(*cell) for cell in np.argwhere(floor_plan() == 0)[::3]])
        distance = np.full((len(nodes), len(nodes)), np.inf)
        for edge in self.features("MultiLineString"):
            start, end = np.array(edge["geometry"]["coordinates"][0])
            along = np.clip((obstacles - start) @ (end - start) / math.dist(start, end) ** 2, 0, 1)
            clearance = np.linalg.norm(obstacles - start - np.outer(along, end - start), axis=1).min()
            self.assertGreater(clearance, 0.35)
            self.assertAlmostEqual(edge["properties"]["metadata"]["clearance_m"], clearance, delta=0.12)
            distance[edge["properties"]["startid"], edge["properties"]["endid"]] = math.dist(start, end)
        for via in range(len(nodes)):
            distance = np.minimum(distance, distance[:, [via]] + distance[[via]])
        self.assertTrue(np.isfinite(distance).all())
        roles = [node["properties"]["metadata"]["role"] for node in nodes]
        self.assertEqual(roles.count("place"), len(self.sql("SELECT id FROM place")))
        doors = [index for index, role in enumerate(roles) if role == "connector"]
        self.assertEqual(len(doors), 4)
        # The outer doors are 13.5 m apart, and the way round the core is 40 m.
        self.assertLess(distance[np.ix_(doors, doors)].max(), 18)

    def test_places_are_valid_polygons_that_tile_the_floor(self) -> None:
        features = self.features("MultiPolygon")
        shapes = {f["properties"]["place_id"]: geometry.shape(f["geometry"]) for f in features}
        for place, kind, x, y in self.sql("SELECT id, type, x, y FROM place_overview"):
            self.assertTrue(shapes[place].is_valid)
            self.assertTrue(shapes[place].contains(geometry.Point(x, y)))
            self.assertTrue(all(polygon.exterior.is_ccw for polygon in shapes[place].geoms))
            self.assertEqual(len(shapes[place].geoms[0].interiors), kind == "hallway")
        total = sum(shape.area for shape in shapes.values())
        self.assertAlmostEqual(ops.unary_union(list(shapes.values())).area, total, delta=0.01)
        self.assertAlmostEqual(total, ((floor_plan() == 254).sum() + 4 * 200) * RESOLUTION**2, delta=0.5)
        self.assertIn(ODD_NAME, [feature["properties"].get("name") for feature in features])


class Others(Building):
    def test_spark_dsg_loads_the_whole_hierarchy(self) -> None:
        graph = spark_dsg.DynamicSceneGraph.load(str(self.export("graph.json")))
        rooms = graph.get_layer(spark_dsg.DsgLayers.ROOMS)
        self.assertEqual((rooms.num_nodes(), rooms.num_edges()), (5, 4))
        types = graph.get_labelspace(4, 0)
        for place, kind, x, y in self.sql("SELECT id, type, x, y FROM place_overview"):
            room = graph.get_node(spark_dsg.NodeSymbol("R", place))
            self.assertEqual(types.get_category(room.attributes.semantic_label), kind)
            np.testing.assert_allclose(room.attributes.position, [x, y, 0], atol=1e-3)
            self.assertTrue(room.attributes.bounding_box.contains(np.array([x, y, 0])))
            self.assertEqual(graph.get_node(room.get_parent()).attributes.name, ODD_NAME)
        objects = self.sql("SELECT id, place_id FROM object")
        self.assertEqual(graph.get_layer(spark_dsg.DsgLayers.OBJECTS).num_nodes(), len(objects))
        for key, place in objects:
            waypoint = graph.get_node(graph.get_node(spark_dsg.NodeSymbol("O", key)).get_parent())
            self.assertGreater(waypoint.attributes.distance, 0.3)
            self.assertEqual(waypoint.get_parent(), spark_dsg.NodeSymbol("R", place).value)
        written = json.loads((self.folder / "graph.json").read_text())
        self.assertEqual((graph.num_nodes(), graph.num_edges()), (len(written["nodes"]), len(written["edges"])))

    def test_a_mask_lies_on_its_map(self) -> None:
        description = yaml.safe_load(self.export("no: #go.yaml", "--where", "type = 'hallway'").read_text())
        self.assertEqual((description["resolution"], description["origin"]), (RESOLUTION, list(ORIGIN)))
        plan = floor_plan()
        image = np.frombuffer((self.folder / description["image"]).read_bytes()[-plan.size :], np.uint8)
        marked = (1 - image / 255 > description["occupied_thresh"]).reshape(plan.shape)
        self.assertFalse(marked[:119].any())
        np.testing.assert_array_equal(marked[125:], plan[125:] == 254)

    def test_the_svg_is_xml_whose_names_are_text(self) -> None:
        svg = ElementTree.parse(self.export("plan.svg"))
        texts = [node.text for node in svg.iterfind(".//{*}g[@id='names']/{*}text")]
        self.assertEqual(len(texts), 5)
        self.assertIn(ODD_NAME, texts)
        self.assertIn("A\ufffd\ufffd\ufffd", texts)


if __name__ == "__main__":
    unittest.main()
