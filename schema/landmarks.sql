-- Landmarks that robots can recognise and share, each described by a terrain spatiogram. See docs/landmarks.md.

-- The maps whose landmarks are asked for. Shared landmarks ask for them too.
CREATE TABLE IF NOT EXISTS spatiogram_request (
  map_id INTEGER PRIMARY KEY REFERENCES map ON DELETE CASCADE,
  mixture TEXT NOT NULL DEFAULT 'fused' CHECK (mixture IN ('single', 'fused', 'em'))
);

-- A free-standing coloured thing. Its spatiogram has the map's axes, and its origin at x, y, z.
CREATE TABLE IF NOT EXISTS terrain_landmark (
  id INTEGER PRIMARY KEY,             -- that of one of its segments
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  x REAL NOT NULL,                    -- the ground under its middle
  y REAL NOT NULL,
  z REAL NOT NULL,
  width_m REAL NOT NULL,
  height_m REAL NOT NULL,
  views INTEGER NOT NULL,             -- from how many of the four sides it was seen
  category TEXT,                      -- of the place that it is in, if that is known well
  spatiogram BLOB NOT NULL
);
CREATE INDEX IF NOT EXISTS terrain_landmark_by_map ON terrain_landmark (map_id);

-- Another robot's landmarks, in that robot's frame, imported to be matched with those of `map_id`.
CREATE TABLE IF NOT EXISTS shared_landmark (
  id INTEGER PRIMARY KEY,
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  robot TEXT NOT NULL,                -- the name of the file
  their_id INTEGER NOT NULL,
  x REAL NOT NULL,
  y REAL NOT NULL,
  z REAL NOT NULL,
  category TEXT,
  spatiogram BLOB NOT NULL
);
CREATE INDEX IF NOT EXISTS shared_landmark_by_map ON shared_landmark (map_id);

-- The landmarks that look most like a shared one.
CREATE TABLE IF NOT EXISTS landmark_match (
  shared_id INTEGER NOT NULL REFERENCES shared_landmark ON DELETE CASCADE,
  landmark_id INTEGER NOT NULL REFERENCES terrain_landmark ON DELETE CASCADE,
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  rank INTEGER NOT NULL,              -- from 1
  similarity REAL NOT NULL,
  turn REAL NOT NULL,                 -- of the shared one, at which they are most alike
  confirmed INTEGER NOT NULL DEFAULT 0,   -- whether the registration rests on it
  PRIMARY KEY (shared_id, landmark_id)
);
CREATE INDEX IF NOT EXISTS landmark_match_by_landmark ON landmark_match (landmark_id);

-- Where another robot's frame lies in the map's. The pose is NULL unless the landmarks settle it.
CREATE TABLE IF NOT EXISTS map_registration (
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  robot TEXT NOT NULL,
  x REAL,
  y REAL,
  z REAL,
  yaw REAL,
  landmarks INTEGER NOT NULL DEFAULT 0,   -- that agree with it
  residual_m REAL,                    -- root mean square distance between their two positions
  PRIMARY KEY (map_id, robot)
);
