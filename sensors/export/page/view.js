// Panning and zooming. The view is the drawing's point at the middle of the screen, and its units to a pixel.

const map = byId("map");
const { sheet } = atlas;
const view = { x: 0, y: 0, px: 1 };
const toSheet = (x, y) => [(x - sheet.left) * sheet.unitsPerMetre, (sheet.top - y) * sheet.unitsPerMetre];

function sheetPoint({ clientX, clientY }) {
  const box = map.getBoundingClientRect();
  const [right, down] = [clientX - box.left - box.width / 2, clientY - box.top - box.height / 2];
  return [view.x + right * view.px, view.y + down * view.px];
}

const names = [...places]
  .sort((a, b) => b.row.get("area_m2") - a.row.get("area_m2"))
  .map((place) => ({ place, node: byId(`name-${place.id}`), at: toSheet(place.x, place.y) }));

/** Hides the names that are far wider than their place, or would cover a larger place's. */
function thinNames() {
  const shown = [];
  for (const { place, node, at } of names) {
    const width = 7 * place.title.length * view.px;
    const room = 2.2 * Math.sqrt(place.row.get("area_m2")) * sheet.unitsPerMetre;
    const overlaps = (other) =>
      Math.abs(other.at[1] - at[1]) < 15 * view.px && Math.abs(other.at[0] - at[0]) < (other.width + width) / 2;
    const fits = Math.min(width, 100 * view.px) < room && !shown.some(overlaps);
    if (fits) shown.push({ at, width });
    node.classList.toggle("hidden", !fits);
  }
}

let drawnPx = null;
function drawView() {
  const [width, height] = [map.clientWidth * view.px, map.clientHeight * view.px];
  map.setAttribute("viewBox", `${view.x - width / 2} ${view.y - height / 2} ${width} ${height}`);
  if (drawnPx === view.px) return;
  drawnPx = view.px;
  map.style.setProperty("--px", view.px);
  thinNames();
  const longest = (140 * view.px) / sheet.unitsPerMetre;
  const power = 10 ** Math.floor(Math.log10(longest));
  const metres = [5, 2, 1].map((digit) => digit * power).find((length) => length <= longest) ?? power;
  byId("scale").textContent = `${Number(metres.toPrecision(1))} m`;
  byId("scale").style.width = `${(metres * sheet.unitsPerMetre) / view.px}px`;
}

const fittingPx = () =>
  Math.max(sheet.width / Math.max(map.clientWidth - 40, 100), sheet.height / Math.max(map.clientHeight - 110, 100));

function fit() {
  Object.assign(view, { x: sheet.width / 2, y: sheet.height / 2, px: fittingPx() });
  drawView();
}

function pan(right, down) {
  view.x += right * view.px;
  view.y += down * view.px;
  drawView();
}

/** The point (x, y) stays where it is on the screen. */
function zoom(factor, [x, y] = [view.x, view.y]) {
  const px = Math.min(Math.max(view.px / factor, Math.min(0.03, fittingPx())), 4 * fittingPx());
  Object.assign(view, { x: x + ((view.x - x) * px) / view.px, y: y + ((view.y - y) * px) / view.px, px });
  drawView();
}

function bringIntoView(thing) {
  const [x, y] = toSheet(thing.x, thing.y);
  const screens = Math.max(Math.abs(x - view.x) / map.clientWidth, Math.abs(y - view.y) / map.clientHeight) / view.px;
  if (screens > 0.46) Object.assign(view, { x, y });
  drawView();
}

/** A press that has moved further than this many pixels is no click. */
const slack = 5;
const pointers = new Map();
let travelled = 0;

map.addEventListener("pointerdown", (event) => {
  if (event.button !== 0) return;
  if (pointers.size === 0) travelled = 0;
  pointers.set(event.pointerId, event);
});
addEventListener("pointermove", (event) => {
  const before = pointers.get(event.pointerId);
  if (before) {
    pointers.set(event.pointerId, event);
    const gap = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    travelled += gap(event, before);
    map.classList.toggle("dragged", travelled > slack);
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    if (!other) pan(before.clientX - event.clientX, before.clientY - event.clientY);
    else if (gap(before, other) > 0) zoom(gap(event, other) / gap(before, other), sheetPoint(other));
  }
  if (!map.contains(event.target)) return;
  const [x, y] = sheetPoint(event).map((units) => units / sheet.unitsPerMetre);
  byId("position").textContent = `${atlas.frame}: x ${(sheet.left + x).toFixed(2)}, y ${(sheet.top - y).toFixed(2)} m`;
});
for (const type of ["pointerup", "pointercancel"]) {
  addEventListener(type, (event) => {
    pointers.delete(event.pointerId);
    map.classList.remove("dragged");
  });
}
map.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    // Some browsers count lines, and a pinch on a touchpad comes in small steps with the control key.
    const rate = event.deltaMode ? 0.06 : event.ctrlKey ? 0.01 : 0.002;
    zoom(Math.exp(-event.deltaY * rate), sheetPoint(event));
  },
  { passive: false },
);
addEventListener("resize", drawView);
