-- The semantic map: sensors add primitives, and a model derives objects, places and connectors from them.
-- Positions are metres in the map's frame. Deleting a map's row deletes everything that came from it.

CREATE TABLE IF NOT EXISTS map (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  source TEXT,                        -- the file it was read from
  frame TEXT NOT NULL DEFAULT 'map',
  setting TEXT NOT NULL DEFAULT 'indoor'   -- or 'outdoor'; it chooses the models
);

-- The maps that a model's procedure is to work on.
CREATE TABLE IF NOT EXISTS map_in_hand (map_id INTEGER PRIMARY KEY);

CREATE TABLE IF NOT EXISTS grid (
  map_id INTEGER PRIMARY KEY REFERENCES map ON DELETE CASCADE,
  width INTEGER NOT NULL,
  height INTEGER NOT NULL,
  resolution_m REAL NOT NULL,
  origin_x REAL NOT NULL,             -- the pose of the image's bottom-left corner
  origin_y REAL NOT NULL,
  origin_yaw REAL NOT NULL,
  png BLOB NOT NULL                   -- 0 occupied, 128 faint, 205 unknown, 254 free
);

CREATE TABLE IF NOT EXISTS place (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  type TEXT,                          -- a variable: the answer is in inferred_place
  x REAL NOT NULL,                    -- a point of open floor near its middle, which a robot can reach
  y REAL NOT NULL,
  area_m2 REAL NOT NULL,
  name TEXT,
  confidence REAL                     -- the probability that its extent is about right
);
CREATE INDEX IF NOT EXISTS place_by_map ON place (map_id);

-- How the other segmentations that were kept differ from the winner: they merge the place with another, or split a
-- piece off it. The position and area are of that other place or piece.
CREATE TABLE IF NOT EXISTS place_runner_up (
  place_id INTEGER NOT NULL REFERENCES place ON DELETE CASCADE,
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  change TEXT NOT NULL,               -- 'merge' or 'split'
  other_id INTEGER,
  x REAL NOT NULL,
  y REAL NOT NULL,
  area_m2 REAL NOT NULL,
  p REAL NOT NULL
);
CREATE INDEX IF NOT EXISTS place_runner_up_by_place ON place_runner_up (place_id);

CREATE TABLE IF NOT EXISTS object (
  id INTEGER PRIMARY KEY,
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  type TEXT,
  place_id INTEGER REFERENCES place ON DELETE SET NULL,   -- the place that it lies in or bounds
  x REAL NOT NULL,
  y REAL NOT NULL,
  yaw REAL,
  width_m REAL
);
CREATE INDEX IF NOT EXISTS object_by_place ON object (place_id);

CREATE TABLE IF NOT EXISTS connector (
  id INTEGER PRIMARY KEY,
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  place1 INTEGER NOT NULL REFERENCES place ON DELETE CASCADE,
  place2 INTEGER NOT NULL REFERENCES place ON DELETE CASCADE,
  type TEXT NOT NULL,                 -- 'door', 'opening' or 'junction'; a junction may lie within one place
  object_id INTEGER REFERENCES object ON DELETE SET NULL,
  x REAL NOT NULL,
  y REAL NOT NULL,
  width_m REAL NOT NULL
);
CREATE INDEX IF NOT EXISTS connector_by_place1 ON connector (place1);
CREATE INDEX IF NOT EXISTS connector_by_place2 ON connector (place2);
CREATE INDEX IF NOT EXISTS connector_by_object ON connector (object_id);

-- Every primitive has a row here, and one with the same id in the table that `kind` names.
CREATE TABLE IF NOT EXISTS primitive (
  id INTEGER PRIMARY KEY,
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  kind TEXT NOT NULL,
  x REAL NOT NULL,
  y REAL NOT NULL,
  place_id INTEGER REFERENCES place ON DELETE SET NULL,
  object_id INTEGER REFERENCES object ON DELETE SET NULL
);
CREATE INDEX IF NOT EXISTS primitive_by_map ON primitive (map_id);
CREATE INDEX IF NOT EXISTS primitive_by_place ON primitive (place_id);
CREATE INDEX IF NOT EXISTS primitive_by_object ON primitive (object_id);

-- The truth about a primitive, for training. Regions of one map with the same `place` belong together.
CREATE TABLE IF NOT EXISTS annotation (
  primitive_id INTEGER PRIMARY KEY REFERENCES primitive ON DELETE CASCADE,
  type TEXT NOT NULL,
  place INTEGER
);
