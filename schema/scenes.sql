-- What a scene classifier and object proposals add to a map. See docs/scenes.md.

-- One look of the classifier, in the order of time.
CREATE TABLE IF NOT EXISTS scene_frame (
  id INTEGER PRIMARY KEY,
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  category TEXT,                      -- a variable: the smoothed answer is in inferred_scene_frame
  image TEXT,                         -- its name in camera_frame, if it has one
  time_ns INTEGER,
  x REAL,                             -- the camera's pose in the map; NULL if unknown
  y REAL,
  yaw REAL,
  region_id INTEGER REFERENCES primitive ON DELETE SET NULL   -- the floor that the camera stands on
);
CREATE INDEX IF NOT EXISTS scene_frame_by_map ON scene_frame (map_id);
CREATE INDEX IF NOT EXISTS scene_frame_by_region ON scene_frame (region_id);

-- The classifier's own probabilities: a frame's ten best, and the ten best of the expected categories.
CREATE TABLE IF NOT EXISTS scene_score (
  frame_id INTEGER NOT NULL REFERENCES scene_frame ON DELETE CASCADE,
  category TEXT NOT NULL,
  p REAL NOT NULL CHECK (p BETWEEN 0 AND 1),
  PRIMARY KEY (frame_id, category)
) WITHOUT ROWID;

-- The categories that are expected in a map, and how much. If a map has no rows, all are alike.
CREATE TABLE IF NOT EXISTS scene_prior (
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  category TEXT NOT NULL,
  weight REAL NOT NULL CHECK (weight > 0),
  PRIMARY KEY (map_id, category)
) WITHOUT ROWID;

-- The floor of one region within one square of a coarse grid, so no cell reaches through a wall.
CREATE TABLE IF NOT EXISTS scene_cell (
  id INTEGER PRIMARY KEY,
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  category TEXT,                      -- a variable: its distribution is in belief_scene_cell_category
  region_id INTEGER NOT NULL REFERENCES primitive ON DELETE CASCADE,
  x REAL NOT NULL,                    -- its centroid
  y REAL NOT NULL,
  area_m2 REAL NOT NULL
);
CREATE INDEX IF NOT EXISTS scene_cell_by_map ON scene_cell (map_id);
CREATE INDEX IF NOT EXISTS scene_cell_by_region ON scene_cell (region_id);

-- A ray within a frame's view crosses a cell.
CREATE TABLE IF NOT EXISTS scene_ray (
  frame_id INTEGER NOT NULL REFERENCES scene_frame ON DELETE CASCADE,
  cell_id INTEGER NOT NULL REFERENCES scene_cell ON DELETE CASCADE,
  range_m REAL NOT NULL,
  PRIMARY KEY (frame_id, cell_id)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS scene_ray_by_cell ON scene_ray (cell_id);

-- Each category's share of the floor that was seen in a place. queries/scenes.sql fills it.
CREATE TABLE IF NOT EXISTS place_scene (
  place_id INTEGER NOT NULL REFERENCES place ON DELETE CASCADE,
  category TEXT NOT NULL,
  p REAL NOT NULL,
  seen_m2 REAL NOT NULL,
  PRIMARY KEY (place_id, category)
) WITHOUT ROWID;

-- A box that may hold an object, as EdgeBoxes found it with these two parameters.
CREATE TABLE IF NOT EXISTS object_proposal (
  frame_id INTEGER NOT NULL REFERENCES camera_frame ON DELETE CASCADE,
  alpha REAL NOT NULL,
  beta REAL NOT NULL,
  rank INTEGER NOT NULL,              -- from 1
  score REAL NOT NULL,
  x1 REAL NOT NULL,                   -- its top left and bottom right corners, in pixels
  y1 REAL NOT NULL,
  x2 REAL NOT NULL,
  y2 REAL NOT NULL,
  PRIMARY KEY (frame_id, alpha, beta, rank)
) WITHOUT ROWID;
