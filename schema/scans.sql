-- What laser scans add to a map.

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
