// What the database said. Its text reaches the page only as text nodes.

const atlas = JSON.parse(document.getElementById("atlas").textContent);
const byId = (id) => document.getElementById(id);

/** Things by their key, "place-7", which is also the id of their shape. */
const things = new Map();
for (const thing of atlas.things) {
  const { columns, rows, verdicts } = atlas.tables[thing.table];
  thing.key = `${thing.table}-${thing.id}`;
  thing.row = new Map(columns.map((column, index) => [column, rows[thing.id][index]]));
  thing.verdict = verdicts[thing.id];
  const goesByTable = ["region", "passage", "track"].includes(thing.table);
  thing.title = thing.name ?? `${goesByTable ? thing.table : thing.type} ${thing.id}`;
  things.set(thing.key, thing);
}

const find = (table, id) => things.get(`${table}-${id}`);
const thingsIn = (table) => atlas.things.filter((thing) => thing.table === table);
const places = thingsIn("place");
const connectors = thingsIn("connector");
const tracks = thingsIn("track");
const sidesOf = (connector) => [connector.row.get("place1"), connector.row.get("place2")];
const connectorsObjects = new Set(connectors.map((connector) => connector.row.get("object_id")));
/** Doors are shown as connectors. */
const objects = thingsIn("object").filter((object) => !connectorsObjects.has(object.id));

/** The thing whose beliefs speak for this one. A connector is only ever as sure as what it was made from. */
function witnessOf(thing) {
  if (thing.table !== "connector" || thing.verdict) return thing;
  const object = find("object", thing.row.get("object_id"));
  return object?.verdict ? object : (find("passage", thing.id) ?? thing);
}

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child !== null && child !== undefined && child !== false));
  return node;
}

function shape(attributes) {
  const node = document.createElementNS(byId("map").namespaceURI, "path");
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}
