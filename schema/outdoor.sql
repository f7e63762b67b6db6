-- What outdoor maps add: the measures of their objects and places, and a street graph. See docs/outdoor.md.

-- An object that is made of cloud segments. Heights are above the ground.
CREATE TABLE IF NOT EXISTS outdoor_object (
  id INTEGER PRIMARY KEY REFERENCES object ON DELETE CASCADE,
  map_id INTEGER NOT NULL,
  cloud_id INTEGER NOT NULL,
  length_m REAL NOT NULL,             -- along object.yaw
  breadth_m REAL NOT NULL,
  bottom_m REAL NOT NULL,
  top_m REAL NOT NULL,
  voxels INTEGER NOT NULL
);

-- An object as seen from above. Those of clouds are traced from their points; any other model may add its own.
CREATE TABLE IF NOT EXISTS object_outline (
  object_id INTEGER PRIMARY KEY REFERENCES object ON DELETE CASCADE,
  geojson TEXT NOT NULL               -- a MultiPolygon in the map's frame
);

-- A point that lies in a place though no sensor saw it, because one stood there.
CREATE TABLE IF NOT EXISTS outdoor_blind_spot (
  place_id INTEGER NOT NULL REFERENCES place ON DELETE CASCADE,
  x REAL NOT NULL,
  y REAL NOT NULL
);
CREATE INDEX IF NOT EXISTS outdoor_blind_spot_by_place ON outdoor_blind_spot (place_id);

-- A short, straight piece of an imported street graph. Pieces that meet have a node's number in common.
CREATE TABLE IF NOT EXISTS street_piece (
  id INTEGER PRIMARY KEY REFERENCES primitive ON DELETE CASCADE,
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  type TEXT NOT NULL,                 -- 'street', 'pavement' or 'parking'
  name TEXT,
  width_m REAL NOT NULL,
  node1 INTEGER NOT NULL,
  node2 INTEGER NOT NULL,
  x1 REAL NOT NULL,
  y1 REAL NOT NULL,
  x2 REAL NOT NULL,
  y2 REAL NOT NULL
);
CREATE INDEX IF NOT EXISTS street_piece_by_map ON street_piece (map_id);
