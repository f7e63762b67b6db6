-- What an occupancy grid adds to a map: its floor, cut into regions at passages.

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
  least_u REAL NOT NULL,              -- its extent along and across the main direction of the map's walls
  most_u REAL NOT NULL,
  least_v REAL NOT NULL,
  most_v REAL NOT NULL,
  elbow_room_m REAL NOT NULL,         -- from the primitive's point to any obstacle, along the grid's rows and columns
  drivable_m2 REAL NOT NULL,          -- floor that the middle of a robot 0.5 m wide can reach from that point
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

-- The straight ways, as wide as a hallway, out of a node that has three or more.
CREATE TABLE IF NOT EXISTS region_arm (
  region_id INTEGER NOT NULL REFERENCES region ON DELETE CASCADE,
  arm INTEGER NOT NULL,
  reaches INTEGER NOT NULL,           -- a region
  PRIMARY KEY (region_id, arm)
) WITHOUT ROWID;

-- Unknown or faint ground of at most 12 square metres that is enclosed: the inside of a cupboard, a shaft or a thick wall.
CREATE TABLE IF NOT EXISTS pocket (
  id INTEGER PRIMARY KEY REFERENCES primitive ON DELETE CASCADE,
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  area_m2 REAL NOT NULL,
  u REAL NOT NULL,                    -- its centre, as in a region's extent
  v REAL NOT NULL,
  runs BLOB NOT NULL
);
CREATE INDEX IF NOT EXISTS pocket_by_map ON pocket (map_id);

-- How much of a pocket's outline faces a region.
CREATE TABLE IF NOT EXISTS pocket_contact (
  pocket_id INTEGER NOT NULL REFERENCES pocket ON DELETE CASCADE,
  region_id INTEGER NOT NULL,
  length_m REAL NOT NULL,
  gap_m REAL NOT NULL,                -- the mean thickness of what lies between, at most 0.6
  PRIMARY KEY (pocket_id, region_id)
) WITHOUT ROWID;
