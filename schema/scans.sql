-- What laser scans add to a map, and what queries/walls.sql makes of it. Lines and points may also come from the
-- outline of a grid; then `scans` is 0, and `echoes` counts cells.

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
  behind_id INTEGER REFERENCES region ON DELETE SET NULL,   -- the floor within 0.8 m behind its middle
  thickness_m REAL NOT NULL,          -- from its middle to free space behind it, at most 1
  depth_m REAL NOT NULL,              -- of the free space in front, at most 4
  -- The length of other lines that face the same way, within 3 m of its ends:
  level_m REAL NOT NULL,              -- within 2 cm of its plane
  before_m REAL NOT NULL,             -- up to 0.15 m in front
  far_before_m REAL NOT NULL,         -- up to 0.7 m in front
  behind_m REAL NOT NULL,             -- up to 0.15 m behind
  far_behind_m REAL NOT NULL,         -- up to 1 m behind
  squareness REAL NOT NULL            -- 1 if the lines around are parallel or at right angles to it; -1 at 45 degrees
);
CREATE INDEX IF NOT EXISTS scan_line_by_behind ON scan_line (behind_id);
CREATE INDEX IF NOT EXISTS scan_line_by_map ON scan_line (map_id);
CREATE INDEX IF NOT EXISTS scan_line_by_region ON scan_line (region_id);

-- What lies past an end of a line.
CREATE TABLE IF NOT EXISTS scan_line_end (
  line_id INTEGER NOT NULL REFERENCES scan_line ON DELETE CASCADE,
  side INTEGER NOT NULL,              -- end 1 or 2
  rise_m REAL NOT NULL,               -- how far the grid's obstacle stands out just there: 1 in a corner, -1 at a tip
  -- The nearest line of 0.35 m or more that carries on, within 15 degrees, 2.5 m along and 0.4 m across; or NULLs.
  next_m REAL,                        -- its length
  gap_m REAL,
  recess_m REAL,                      -- how far the line is set back from it; negative if it stands out
  middle_m REAL,                      -- the same for the line's middle, from the plane of the next
  PRIMARY KEY (line_id, side)
) WITHOUT ROWID;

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

-- How primitive 2 lies to primitive 1. That is a line, unless the relation is 'near'.
--   along   one of the next lines past end 2, facing the same way
--   corner  the line that starts at end 2 and turns away
--   back    a line that faces the other way, behind it
--   near    the nearest line to a circle or point
--   faces   a region in front of it, other than its region_id
CREATE TABLE IF NOT EXISTS scan_link (
  id1 INTEGER NOT NULL REFERENCES primitive ON DELETE CASCADE,
  id2 INTEGER NOT NULL REFERENCES primitive ON DELETE CASCADE,
  relation TEXT NOT NULL,
  gap_m REAL NOT NULL,                -- along the line, negative where they overlap; the distance if 'corner' or 'near'
  offset_m REAL NOT NULL,             -- in front of the line
  turn REAL NOT NULL,                 -- radians to the left, so positive in a room's corner; from opposite if 'back'
  open_m REAL NOT NULL,               -- if 'along', how much of the gap is free floor, also just behind
  PRIMARY KEY (id1, id2, relation)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS scan_link_by_id2 ON scan_link (id2);

-- The places that a wall bounds. object.place_id has only one of them.
CREATE TABLE IF NOT EXISTS wall_place (
  object_id INTEGER NOT NULL REFERENCES object ON DELETE CASCADE,
  place_id INTEGER NOT NULL REFERENCES place ON DELETE CASCADE,
  PRIMARY KEY (object_id, place_id)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS wall_place_by_place ON wall_place (place_id);

-- Each door object, and the wall that it is in.
CREATE TABLE IF NOT EXISTS wall_door (
  object_id INTEGER PRIMARY KEY REFERENCES object ON DELETE CASCADE,
  wall_id INTEGER REFERENCES object ON DELETE SET NULL,
  wall_p REAL,                        -- the probability of that wall, or of none
  door_p REAL NOT NULL,               -- that it is a door at all
  state TEXT NOT NULL,                -- 'open', 'shut', or 'both' if it was seen either way
  recess_m REAL                       -- of a shut door, from the wall beside it
);
CREATE INDEX IF NOT EXISTS wall_door_by_wall ON wall_door (wall_id);
