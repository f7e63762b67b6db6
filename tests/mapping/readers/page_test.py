"""Uses the web page in a real browser, with mouse, fingers and keys."""

import json
import math
import re
import unittest

from browser import Browser
from building import ODD_NAME, Building


def node(name: str) -> str:
    return f"document.getElementById('{name}')"


def button(text: str) -> str:
    return f"[...document.querySelectorAll('button')].find((b) => b.textContent.startsWith({json.dumps(text)}))"


class Page(Building):
    browser: Browser
    url: str

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.url = cls.export("map.html").as_uri()
        cls.browser = Browser(cls.folder / "profile")
        cls.addClassCleanup(cls.browser.close)

    def setUp(self) -> None:
        self.browser.open("about:blank")
        self.browser.open(self.url)
        [(self.room, self.room_p)] = self.sql("SELECT id, type_p FROM room_overview ORDER BY id LIMIT 1 OFFSET 1")

    def tearDown(self) -> None:
        self.assertEqual(self.browser.heard("Runtime.exceptionThrown", "Log.entryAdded"), [])
        requests = self.browser.heard("Network.requestWillBeSent")
        self.assertEqual([request["request"]["url"] for request in requests], [self.url])

    def details(self) -> str:
        return str(self.browser.value(f"{node('details')}.innerText"))

    def heading(self) -> object:
        return self.browser.value("document.querySelector('h2')?.textContent")

    def test_a_click_on_a_room_gives_its_beliefs_and_reasons_that_add_up_to_them(self) -> None:
        self.browser.click(node(f"name-{self.room}"))
        self.assertEqual(self.heading(), f"room {self.room}")
        found = re.search(r"room rather than (\w+), by \+([\d.]+)", self.details())
        assert found, self.details()
        [(rival_p,)] = self.sql("SELECT p FROM belief_place_type WHERE id = ? AND label = ?", self.room, found[1])
        self.assertAlmostEqual(float(found[2]), math.log(self.room_p / rival_p), delta=0.011)
        self.assertIn("place_shape", self.details())

    def test_links_lead_to_neighbours_and_back(self) -> None:
        [(door,)] = self.sql("SELECT connector_id FROM place_neighbour WHERE place_id = ?", self.room)
        self.browser.click(node(f"connector-{door}"))
        self.assertRegex(self.details(), r"door rather than \w+, by \+")
        self.browser.value(f"{button('hallway')}.scrollIntoView()")
        self.browser.click(button("hallway"))
        self.assertRegex(str(self.heading()), "^hallway")
        self.browser.value("new Promise((done) => { onhashchange = () => done(); history.back(); })")
        self.assertEqual(self.heading(), f"door {door}")
        self.browser.press("Escape")
        self.assertIsNone(self.heading())

    def test_the_pointer_reads_the_map_s_frame(self) -> None:
        self.browser.click(node("object-900"))
        [(x, y)] = self.sql("SELECT x, y FROM object WHERE id = 900")
        shown = re.findall(r"-?\d+\.\d+", self.browser.value(f"{node('position')}.textContent"))
        self.assertLess(math.dist(map(float, shown), (x, y)), 0.06)

    def test_dragging_pans_and_the_wheel_and_fingers_zoom(self) -> None:
        place = node(f"place-{self.room}")
        start = self.browser.box(place)
        self.browser.drag(start["x"] + start["width"] / 2, start["y"] + start["height"] / 2, 60, 45)
        moved = self.browser.box(place)
        self.assertLess(math.dist((moved["x"], moved["y"]), (start["x"] + 60, start["y"] + 45)), 1)
        self.assertIsNone(self.heading())
        self.browser.mouse("mouseWheel", moved["x"], moved["y"], deltaX=0, deltaY=-300)
        zoomed = self.browser.box(place)
        self.assertGreater(zoomed["width"], 1.5 * start["width"])
        self.assertLess(math.dist((zoomed["x"], zoomed["y"]), (moved["x"], moved["y"])), 2)
        self.browser.press("0")
        self.assertEqual(self.browser.box(place), start)
        for kind, xs in (("touchStart", [400, 500]), ("touchMove", [400, 600]), ("touchEnd", [])):
            fingers = [{"id": finger, "x": x, "y": 400} for finger, x in enumerate(xs)]
            self.browser.call("Input.dispatchTouchEvent", type=kind, touchPoints=fingers)
        self.assertAlmostEqual(self.browser.box(place)["width"] / start["width"], 2, delta=0.05)

    def test_layers_come_and_go(self) -> None:
        for title, layer, is_on in (("Places", "places", True), ("Routes", "routes", False)):
            self.assertEqual(self.browser.box(node(layer))["width"] > 0, is_on)
            self.browser.click(button(title))
            self.assertEqual(self.browser.box(node(layer))["width"] > 0, not is_on)
        self.browser.click(button("Primitives"))
        [(region,)] = self.sql("SELECT id FROM region ORDER BY area_m2 DESC LIMIT 1")
        self.browser.click(node(f"region-{region}"))
        self.assertIn(f"why('region.type', {region})", self.details())

    def test_names_stay_text_and_can_be_searched(self) -> None:
        self.assertEqual(self.browser.value("document.title"), ODD_NAME)
        self.browser.click(node("search"))
        self.browser.call("Input.insertText", text="zoë room")
        self.assertEqual(self.browser.value("document.querySelectorAll('.link').length"), 1)
        self.browser.press("Enter")
        self.assertEqual(self.heading(), ODD_NAME)
        self.assertIn(f"{ODD_NAME} 900", self.details())
        self.assertIsNone(self.browser.value(f"{node('bold')}?.id"))


if __name__ == "__main__":
    unittest.main()
