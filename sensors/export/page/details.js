// The side panel: a list of things, or all that is known of one.

const quiet = (...text) => element("span", { className: "quiet" }, ...text);
const note = (...text) => element("p", { className: "quiet" }, ...text);
const section = (title, nodes) => (nodes.length > 0 ? [element("h3", {}, title), ...nodes] : []);
const percent = (p) => (p > 0.999 ? ">99.9%" : p < 0.001 ? "<0.1%" : `${(100 * p).toFixed(1)}%`);
const signed = (amount) =>
  (amount < 0 ? "\u2212" : "+") + (Math.abs(amount) >= 999 ? "\u221e" : Math.abs(amount).toFixed(2));

function swatch(thing) {
  const node = element("span", { className: "swatch" });
  node.style.background = thing.colour ?? "";
  return node;
}

function sizeOf({ row }) {
  if (row.get("area_m2")) return `${Number(row.get("area_m2")).toFixed(1)} m\u00b2`;
  return row.get("width_m") ? `${Number(row.get("width_m")).toFixed(2)} m` : "";
}

function link(thing, remark = sizeOf(thing)) {
  const title = element("span", { className: "title" }, thing.title);
  return element("button", { className: "link", onclick: () => select(thing) }, swatch(thing), title, quiet(remark));
}

function meter(tag, label, kind, share, figure) {
  const bar = element("i", { className: kind });
  bar.style.width = `${100 * share}%`;
  const track = element("span", { className: "track" }, bar);
  return element(tag, { className: "meter" }, element("span", {}, ...label), track, element("span", {}, figure));
}

function beliefsOf({ verdict, type, p }) {
  const likely = verdict?.beliefs.filter(([, p], rank) => rank < 4 || p >= 0.001);
  if (likely) return likely.map(([label, p]) => meter("div", [label], "belief", p, percent(p)));
  return [note(p === undefined ? "Its type has not been inferred." : `Its type, ${type}, is stored as a fact.`)];
}

/** An indicator is called "feature=value", and a rule gets a line for each of its tests. */
function featureLabel(name) {
  const rule = name.replaceAll(" AND ", "\n\u00a0and ");
  const [, feature, value] = name.match(/^(\w+)=([^=<>]*)$/) ?? [];
  return feature ? [feature, element("span", { className: "value" }, ` = ${value}`)] : [rule];
}

function reasonsOf({ verdict, table, id }) {
  if (!verdict) return [];
  if (!verdict.reasons) {
    const query = `SELECT * FROM why('${table}.type', ${id});`;
    return [note("They are not in this page. Ask the database:"), element("code", {}, query)];
  }
  const reasons = [...verdict.reasons].sort((a, b) => Math.abs(b[2]) - Math.abs(a[2]));
  const amounts = reasons.flatMap(([, , total, features]) => [total, ...features.map(([, amount]) => amount)]);
  const greatest = Math.max(1, ...amounts.map(Math.abs).filter((amount) => amount < 999));
  const pull = (tag, label, amount) =>
    meter(tag, label, amount < 0 ? "against" : "for", Math.min(Math.abs(amount) / greatest, 1) / 2, signed(amount));
  const sum = reasons.reduce((total, reason) => total + reason[2], 0);
  const strong = (text) => element("strong", {}, text);
  return [
    element("p", {}, strong(verdict.label), " rather than ", strong(verdict.versus), quiet(`, by ${signed(sum)}`)),
    ...reasons.map(([source, neighbours, total, features], rank) => {
      const label = [source, neighbours && element("small", {}, neighbours.replaceAll(".type ", " ").replaceAll(", ", "\n"))];
      if (features.length === 0) return pull("div", label, total);
      const parts = features.map(([name, amount]) => pull("div", featureLabel(name), amount));
      return element("details", { open: rank === 0 }, pull("summary", label, total), ...parts);
    }),
    element("small", { className: "quiet" }, `In log-odds. Bars to the right favour ${verdict.label}.`),
  ];
}

function extentOf({ table, id, row }) {
  const confidence = row.get("confidence");
  if (table !== "place" || typeof confidence !== "number") return [];
  const others = (atlas.runnersUp[id] ?? []).map(([change, other, area, p]) => {
    const piece = find("place", other)?.title ?? `${area.toFixed(1)} m\u00b2`;
    return meter("div", [change === "merge" ? `merged with ${piece}` : `${piece} split off`], "belief", p, percent(p));
  });
  return [meter("div", ["as shown"], "belief", confidence, percent(confidence)), ...others];
}

function worthOf({ key }) {
  const units = [[86400, "d"], [3600, "h"], [60, "min"], [1, "s"]];
  return (atlas.landmarks[key] ?? []).map(([span, worth]) => {
    const [seconds, unit] = units.find(([seconds]) => span >= seconds) ?? units.at(-1);
    return meter("div", [`after ${Number((span / seconds).toFixed(1))} ${unit}`], "belief", worth, percent(worth));
  });
}

function factsOf({ row }) {
  const facts = [...row].filter(([column, value]) => value !== null && column !== "map_id");
  const entry = ([column, value]) => [element("dt", {}, column), element("dd", {}, String(value))];
  return [element("dl", {}, ...facts.flatMap(entry))];
}

function relationsOf(thing) {
  const linksTo = (table, ids) => ids.map((id) => find(table, id)).filter(Boolean).map((other) => link(other));
  if (thing.table === "connector") return section("Joins", linksTo("place", [...new Set(sidesOf(thing))]));
  if (thing.table === "object") return section("Place", linksTo("place", [thing.row.get("place_id")]));
  if (thing.table === "track") return section("Object", linksTo("object", [thing.row.get("object_id")]));
  if (thing.table === "passage") {
    return section("Joins", linksTo("region", [thing.row.get("region1"), thing.row.get("region2")]));
  }
  if (thing.table !== "place") return [];
  const exits = connectors.filter((connector) => sidesOf(connector).includes(thing.id));
  const neighbours = new Set(exits.flatMap(sidesOf).filter((id) => id !== thing.id));
  const contents = objects.filter((object) => object.row.get("place_id") === thing.id);
  return [
    ...section("Neighbours", linksTo("place", [...neighbours])),
    ...section("Ways out", exits.map((exit) => link(exit))),
    ...section("Objects", contents.map((object) => link(object))),
  ];
}

function describe(thing) {
  const witness = witnessOf(thing);
  const position = `x ${thing.x.toFixed(2)}, y ${thing.y.toFixed(2)}`;
  const close = element("button", { className: "close", title: "Close (Esc)", onclick: () => select(null) }, "\u00d7");
  return [
    element("div", { className: "heading" }, swatch(thing), element("h2", {}, thing.title), close),
    note([thing.type, sizeOf(thing), position].filter(Boolean).join(" \u00b7 ")),
    ...section(witness === thing ? "Beliefs" : `Beliefs about its ${witness.table}`, beliefsOf(witness)),
    ...section("Its extent", extentOf(thing)),
    ...section("Reasons", reasonsOf(witness)),
    ...section("Still there, as a landmark", worthOf(thing)),
    ...relationsOf(thing),
    ...section(`Its ${witness.table} in the database`, factsOf(witness)),
  ];
}

function listing(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = ({ title, type, id }) => words.every((word) => `${title} ${type} ${id}`.toLowerCase().includes(word));
  const links = (list) => list.filter(matches).map((thing) => link(thing));
  if (words.length > 0) {
    const lists = { Places: places, Connectors: connectors, Objects: objects, Tracks: tracks };
    const found = Object.entries(lists).flatMap(([title, list]) => section(title, links(list)));
    return found.length > 0 ? found : section("Places", [note("Nothing matches.")]);
  }
  const doubtful = places.filter((place) => place.p < 0.8).sort((a, b) => a.p - b.p).slice(0, 5);
  return [
    ...section("Least sure", doubtful.map((place) => link(place, percent(place.p)))),
    ...section("Tracks", links(tracks)),
    ...section("Places", places.length > 0 ? links(places) : [note("There are none.")]),
  ];
}
