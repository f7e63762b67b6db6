// Selection, layers and keys.

function drawPrimitives() {
  if (byId("primitives").hasChildNodes()) return;
  const point = (x, y) => toSheet(x, y).join(" ");
  const passages = thingsIn("passage");
  const links = passages.flatMap((passage) =>
    ["region1", "region2"]
      .map((column) => find("region", passage.row.get(column)))
      .filter(Boolean)
      .map((region) => `M${point(passage.x, passage.y)}L${point(region.x, region.y)}`),
  );
  const nodes = [shape({ class: "links", d: links.join("") })];
  for (const { key, x, y, row } of passages) {
    const [dx, dy] = [Math.cos, Math.sin].map((part) => (part(row.get("yaw")) * row.get("width_m")) / 2);
    nodes.push(shape({ id: key, class: "passage", d: `M${point(x - dx, y - dy)}L${point(x + dx, y + dy)}` }));
  }
  for (const { key, x, y } of thingsIn("region")) {
    nodes.push(shape({ id: key, class: "region", d: `M${point(x, y)}h0.01` }));
  }
  for (const node of nodes) byId("primitives").append(node);
}

function highlight(thing) {
  const drawn = thing && byId(thing.key);
  if (!drawn) return byId("highlight").replaceChildren();
  byId("highlight").replaceChildren(
    shape({
      class: thing.table === "place" || drawn.matches(".outline") ? "area" : "mark",
      d: drawn.getAttribute("d"),
      transform: drawn.parentNode.getAttribute("transform") ?? "",
    }),
  );
}

function show(thing) {
  if (thing?.table === "region" || thing?.table === "passage") drawPrimitives();
  highlight(thing);
  byId("details").replaceChildren(...(thing ? describe(thing) : listing(byId("search").value)));
  byId("details").scrollTop = 0;
}

/** The address names the selection, so that it can be shared, and the browser's Back returns to the one before. */
function select(thing) {
  location.hash = thing?.key ?? "";
}

let wasClicked = false;
function showSelection() {
  const thing = things.get(location.hash.slice(1));
  show(thing);
  if (thing && !wasClicked) bringIntoView(thing);
  wasClicked = false;
}

function addLayer(title, hint, isOn, apply) {
  const button = element("button", { title: hint }, title);
  const set = (on) => {
    button.setAttribute("aria-pressed", on);
    apply(on);
  };
  button.onclick = () => set(button.getAttribute("aria-pressed") !== "true");
  set(isOn);
  byId("layers").append(button);
}

function addLayers() {
  const group = (id) => (on) => byId(id).classList.toggle("hidden", !on);
  addLayer("Obstacles", "The grid's occupied cells", true, group("obstacles"));
  const outdoors = atlas.isOutdoor;
  addLayer("Places", outdoors ? "Streets, pavements, parking and greens" : "Rooms and hallways", true, group("places"));
  const ways = "Doors in red, junctions in orange, other ways through in purple";
  addLayer(outdoors ? "Connectors" : "Doors", ways, true, group("connectors"));
  if (objects.length > 0) {
    addLayer("Objects", outdoors ? "Cars, people, trees and others" : "Walls, furniture and others", true, (on) => {
      group("objects")(on);
      group("captions")(on);
    });
  }
  if (tracks.length > 0) addLayer("Tracks", "The ways of what moved", true, group("tracks"));
  addLayer("Names", "More appear as you zoom in", true, group("names"));
  addLayer("Routes", "The route graph", false, group("routes"));
  if (thingsIn("region").length > 0) {
    addLayer("Primitives", "The regions and passages that places are made from", false, (on) => {
      if (on) drawPrimitives();
      group("primitives")(on);
    });
  }
  for (const place of places) {
    const doubt = Math.min(2 * (1 - (place.p ?? 0.5)), 1);
    byId(place.key).style.setProperty("--own", place.colour);
    byId(place.key).style.setProperty("--doubt", `hsl(${150 - 145 * doubt} ${45 + 45 * doubt}% ${80 - 8 * doubt}%)`);
  }
  addLayer("Doubt", "From green where a type is sure to red where it is a toss-up", false, (on) => {
    map.classList.toggle("doubt", on);
  });
}

function summary() {
  const counts = new Map();
  for (const { type } of [...places, ...connectors]) counts.set(type, (counts.get(type) ?? 0) + 1);
  const area = places.reduce((total, place) => total + place.row.get("area_m2"), 0);
  const parts = [...counts].map(([type, count]) => `${count}\u00a0${type}${count === 1 ? "" : "s"}`);
  return [...parts, `${Math.round(area).toLocaleString("en")}\u00a0m\u00b2`].join(" \u00b7 ");
}

const keys = new Map([
  ["+", () => zoom(1.5)],
  ["=", () => zoom(1.5)],
  ["-", () => zoom(1 / 1.5)],
  ["0", fit],
  ["ArrowLeft", () => pan(-80, 0)],
  ["ArrowRight", () => pan(80, 0)],
  ["ArrowUp", () => pan(0, -80)],
  ["ArrowDown", () => pan(0, 80)],
  ["Escape", () => select(null)],
  ["/", () => byId("search").focus()],
]);
addEventListener("keydown", (event) => {
  if (event.target === byId("search") || event.ctrlKey || event.metaKey || event.altKey || !keys.has(event.key)) return;
  event.preventDefault();
  keys.get(event.key)();
});

map.addEventListener("click", (event) => {
  const thing = things.get(event.target.id);
  if (travelled > slack || (thing?.key ?? "") === location.hash.slice(1)) return;
  wasClicked = true;
  select(thing);
});
byId("search").addEventListener("input", () => (location.hash ? select(null) : show(null)));
byId("search").addEventListener("keydown", (event) => {
  if (event.key === "Enter") document.querySelector(".link")?.click();
});
byId("zoom-in").onclick = keys.get("+");
byId("zoom-out").onclick = keys.get("-");
byId("zoom-fit").onclick = fit;
addEventListener("hashchange", showSelection);

byId("summary").textContent = summary();
map.append(byId("names"));
addLayers();
fit();
showSelection();
