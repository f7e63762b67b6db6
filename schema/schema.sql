-- The semantic map: sensors add primitives, and a model derives objects, places and connectors from them.
-- Positions are metres in the map's frame. Deleting a map's row deletes everything that came from it.

CREATE TABLE IF NOT EXISTS map (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  source TEXT,                        -- the file it was read from
  frame TEXT NOT NULL DEFAULT 'map'
);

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
  id INTEGER PRIMARY KEY,
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  type TEXT,                          -- a variable: the answer is in inferred_place
  x REAL NOT NULL,                    -- a point of open floor, as far as can be from the walls
  y REAL NOT NULL,
  area_m2 REAL NOT NULL
);
CREATE INDEX IF NOT EXISTS place_by_map ON place (map_id);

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
  type TEXT NOT NULL,                 -- 'door', or 'opening' for any other way through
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

-- A node of the Voronoi graph, at a peak of clearance, with the floor around it.
CREATE TABLE IF NOT EXISTS region (
  id INTEGER PRIMARY KEY REFERENCES primitive ON DELETE CASCADE,
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  type TEXT,                          -- a variable
  area_m2 REAL NOT NULL,
  clearance_m REAL NOT NULL,          -- from the node to the nearest obstacle
  mean_x REAL NOT NULL,               -- the floor's centroid and covariance
  mean_y REAL NOT NULL,
  var_x REAL NOT NULL,
  var_y REAL NOT NULL,
  cov_xy REAL NOT NULL,
  wall_m REAL NOT NULL,               -- outline along something that was seen
  frontier_m REAL NOT NULL,           -- outline along unknown space
  clutter REAL NOT NULL,              -- share of the floor near small obstacles
  unseen REAL NOT NULL,               -- share of the floor that lay between rays
  view_m2 REAL NOT NULL,              -- floor visible from the node, looking past furniture
  view_length_m REAL NOT NULL,        -- the longest line of sight through the node
  view_width_m REAL NOT NULL,         -- the usual width across that line
  view_walled REAL NOT NULL,          -- share of the lines of sight that end on something seen
  runs BLOB NOT NULL                  -- its grid cells, as int32 triples: row, first column, count
);
CREATE INDEX IF NOT EXISTS region_by_map ON region (map_id);

-- An edge of the Voronoi graph, with the straight cut from obstacle to obstacle that divides its two regions.
CREATE TABLE IF NOT EXISTS passage (
  id INTEGER PRIMARY KEY REFERENCES primitive ON DELETE CASCADE,
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  type TEXT,                          -- a variable
  region1 INTEGER NOT NULL REFERENCES region ON DELETE CASCADE,
  region2 INTEGER NOT NULL REFERENCES region ON DELETE CASCADE,
  narrowest INTEGER NOT NULL,         -- 1 at a minimum of clearance, 0 where the cut continues a wall
  width_m REAL NOT NULL,
  yaw REAL NOT NULL,                  -- of the cut
  clearance_m REAL NOT NULL,          -- at its middle
  skew REAL NOT NULL,                 -- radians between the cut and the nearby walls' axes
  wall_skew REAL NOT NULL,            -- the same for the wall line that fits the cut best
  line_wall REAL NOT NULL,            -- share of that line that is wall, within 10 m each way
  wall_on_cut REAL NOT NULL,          -- share of the cut itself that runs along something occupied
  clutter REAL NOT NULL,              -- share of the cut that runs over small obstacles
  unseen REAL NOT NULL,               -- share of the cut that runs between rays
  bypassed INTEGER NOT NULL,          -- 1 if wider passages also join its regions
  detour_m REAL NOT NULL              -- the shortest other way between its sides, at most 40
);
CREATE INDEX IF NOT EXISTS passage_by_map ON passage (map_id);
CREATE INDEX IF NOT EXISTS passage_by_region1 ON passage (region1);
CREATE INDEX IF NOT EXISTS passage_by_region2 ON passage (region2);

-- The space on each side of a passage. Side 1 is region1's, and has the smaller basin.
CREATE TABLE IF NOT EXISTS passage_side (
  passage_id INTEGER NOT NULL REFERENCES passage ON DELETE CASCADE,
  side INTEGER NOT NULL,
  basin_m2 REAL NOT NULL,             -- floor reached through wider passages alone
  basin_clearance_m REAL NOT NULL,    -- the greatest clearance there
  depth_m REAL NOT NULL,              -- free distance straight ahead
  near_breadth_m REAL NOT NULL,       -- free distance parallel to the cut, 0.35 m in
  mid_breadth_m REAL NOT NULL,        -- 0.7 m in
  far_breadth_m REAL NOT NULL,        -- 1.3 m in
  shoulder_m REAL NOT NULL,           -- how far the space reaches past the nearer end, 0.5 m in
  clearance_m REAL NOT NULL,          -- the greatest within 1.2 m straight ahead
  bare_depth_m REAL NOT NULL,         -- depth and breadth, looking past furniture
  bare_breadth_m REAL NOT NULL,
  view_m2 REAL NOT NULL,              -- floor on this side that is visible from 0.8 m in
  view_through REAL NOT NULL,         -- share of all that is visible from there which lies beyond the cut
  clutter REAL NOT NULL,              -- share of the floor ahead that is near small obstacles
  PRIMARY KEY (passage_id, side)
) WITHOUT ROWID;

-- The obstacle at each end of a passage's cut. Jamb 1 has less wall in line with the cut.
CREATE TABLE IF NOT EXISTS passage_jamb (
  passage_id INTEGER NOT NULL REFERENCES passage ON DELETE CASCADE,
  jamb INTEGER NOT NULL,
  near_wall REAL NOT NULL,            -- share of the cut's line that is wall, within 0.7 m beyond the end
  mid_wall REAL NOT NULL,             -- within 2 m
  far_wall REAL NOT NULL,             -- within 5 m
  solid_m REAL NOT NULL,              -- how far that line stays blocked
  thickness_m REAL NOT NULL,          -- of the obstacle across that line, 0.2 m beyond the end
  cross_wall_least REAL NOT NULL,     -- share of wall within 1.5 m at right angles, each way
  cross_wall_most REAL NOT NULL,
  near_floor REAL NOT NULL,           -- share of floor within 0.3 m: a half at a flat wall, more at a tip
  far_floor REAL NOT NULL,            -- within 0.8 m
  seen REAL NOT NULL,                 -- share of the obstacle's outline within 0.3 m that was seen
  obstacle_m REAL NOT NULL,           -- the extent of the whole obstacle, at most 20
  PRIMARY KEY (passage_id, jamb)
) WITHOUT ROWID;

-- Regions that face each other through a thin obstacle.
CREATE TABLE IF NOT EXISTS shared_wall (
  region1 INTEGER NOT NULL REFERENCES region ON DELETE CASCADE,
  region2 INTEGER NOT NULL REFERENCES region ON DELETE CASCADE,
  length_m REAL NOT NULL,
  PRIMARY KEY (region1, region2)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS shared_wall_by_region2 ON shared_wall (region2);

-- Regions that see each other. m4 measures the pairs of points, one in each, that are in sight and within 5 m.
CREATE TABLE IF NOT EXISTS sight (
  region1 INTEGER NOT NULL REFERENCES region ON DELETE CASCADE,
  region2 INTEGER NOT NULL REFERENCES region ON DELETE CASCADE,
  m4 REAL NOT NULL,
  PRIMARY KEY (region1, region2)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS sight_by_region2 ON sight (region2);

-- Where the laser was for each scan that went into a map.
CREATE TABLE IF NOT EXISTS scan_pose (
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  number INTEGER NOT NULL,            -- from 1: by time in a bag, by line in a CARMEN log
  time_ns INTEGER,
  frame TEXT NOT NULL,                -- the laser's own
  x REAL NOT NULL,
  y REAL NOT NULL,
  yaw REAL NOT NULL,
  PRIMARY KEY (map_id, number)
) WITHOUT ROWID;

-- One side of something straight, merged from all scans. It was seen from the left of the way from end 1 to end 2.
CREATE TABLE IF NOT EXISTS scan_line (
  id INTEGER PRIMARY KEY REFERENCES primitive ON DELETE CASCADE,
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  type TEXT,                          -- a variable
  region_id INTEGER REFERENCES region ON DELETE SET NULL,   -- the floor that it faces or stands on
  echoes INTEGER NOT NULL,            -- the readings that it was fitted to
  scans INTEGER NOT NULL,             -- the scans that they came from
  range_m REAL NOT NULL,              -- their mean range
  seen_through REAL NOT NULL,         -- share of the clear looks at it that went through
  residual_m REAL NOT NULL,           -- root mean square distance of the echoes from it
  length_m REAL NOT NULL,
  yaw REAL NOT NULL,                  -- from end 1 to end 2
  x1 REAL NOT NULL,
  y1 REAL NOT NULL,
  x2 REAL NOT NULL,
  y2 REAL NOT NULL,
  thickness_m REAL NOT NULL           -- from its middle to free space behind it, at most 1
);
CREATE INDEX IF NOT EXISTS scan_line_by_map ON scan_line (map_id);
CREATE INDEX IF NOT EXISTS scan_line_by_region ON scan_line (region_id);

-- The nearest line that carries on from an end of another: within 15 degrees, 2.5 m along and 0.4 m across.
CREATE TABLE IF NOT EXISTS scan_line_end (
  line_id INTEGER NOT NULL REFERENCES scan_line ON DELETE CASCADE,
  side INTEGER NOT NULL,              -- end 1 or 2
  next_id INTEGER NOT NULL REFERENCES scan_line ON DELETE CASCADE,
  gap_m REAL NOT NULL,
  recess_m REAL NOT NULL,             -- how far the line is set back from the next; negative if it stands out
  PRIMARY KEY (line_id, side)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS scan_line_end_by_next ON scan_line_end (next_id);

-- Something round, such as a leg, a bin or a pillar. Its first columns are as in scan_line.
CREATE TABLE IF NOT EXISTS scan_circle (
  id INTEGER PRIMARY KEY REFERENCES primitive ON DELETE CASCADE,
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  type TEXT,
  region_id INTEGER REFERENCES region ON DELETE SET NULL,
  echoes INTEGER NOT NULL,
  scans INTEGER NOT NULL,
  range_m REAL NOT NULL,
  seen_through REAL NOT NULL,
  residual_m REAL NOT NULL,
  radius_m REAL NOT NULL,
  outline REAL NOT NULL               -- share of the way round that was seen
);
CREATE INDEX IF NOT EXISTS scan_circle_by_map ON scan_circle (map_id);
CREATE INDEX IF NOT EXISTS scan_circle_by_region ON scan_circle (region_id);

-- A knot of echoes that lie on no line or circle. Its residual is from the line that fits them best.
CREATE TABLE IF NOT EXISTS scan_point (
  id INTEGER PRIMARY KEY REFERENCES primitive ON DELETE CASCADE,
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  type TEXT,
  region_id INTEGER REFERENCES region ON DELETE SET NULL,
  echoes INTEGER NOT NULL,
  scans INTEGER NOT NULL,
  range_m REAL NOT NULL,
  seen_through REAL NOT NULL,
  residual_m REAL NOT NULL,
  spread_m REAL NOT NULL              -- root mean square distance of the echoes from their mean
);
CREATE INDEX IF NOT EXISTS scan_point_by_map ON scan_point (map_id);
CREATE INDEX IF NOT EXISTS scan_point_by_region ON scan_point (region_id);

-- The truth about a primitive, for training. Regions of one map with the same `place` belong together.
CREATE TABLE IF NOT EXISTS annotation (
  primitive_id INTEGER PRIMARY KEY REFERENCES primitive ON DELETE CASCADE,
  type TEXT NOT NULL,
  place INTEGER
);
