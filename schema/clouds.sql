-- What point clouds add to a map. Lengths in comments are for the outdoor voxel of 0.15 m, and scale with it.

-- One cloud: a map's only one, or one of its timed frames.
CREATE TABLE IF NOT EXISTS cloud (
  id INTEGER PRIMARY KEY,
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  number INTEGER NOT NULL,            -- from 1 within its map
  time_ns INTEGER,
  points INTEGER NOT NULL,
  voxel_m REAL NOT NULL,
  sensor_x REAL,                      -- where it was seen from, if that is known
  sensor_y REAL,
  sensor_z REAL,
  origin_x REAL NOT NULL,             -- cloud_block counts steps from here
  origin_y REAL NOT NULL,
  origin_z REAL NOT NULL,
  step_m REAL NOT NULL,
  UNIQUE (map_id, number)
);

-- A patch of ground, of a plane or of a cylinder, or a small lump of anything else. Each point is in one.
CREATE TABLE IF NOT EXISTS cloud_segment (
  id INTEGER PRIMARY KEY REFERENCES primitive ON DELETE CASCADE,
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  cloud_id INTEGER NOT NULL REFERENCES cloud ON DELETE CASCADE,
  type TEXT,                          -- a variable
  shape TEXT NOT NULL,                -- 'ground', 'plane', 'cylinder' or 'lump'
  cluster INTEGER,                    -- the least id of the segments that hang together with it; NULL for ground
  points INTEGER NOT NULL,
  voxels INTEGER NOT NULL,
  x REAL NOT NULL,                    -- its centre
  y REAL NOT NULL,
  z REAL NOT NULL,
  yaw REAL NOT NULL,                  -- seen from above: the direction of its length,
  length_m REAL NOT NULL,             -- and its extent along and across that
  width_m REAL NOT NULL,
  normal_x REAL NOT NULL,             -- of the plane that fits best; it points up
  normal_y REAL NOT NULL,
  normal_z REAL NOT NULL,
  axis_z REAL NOT NULL,               -- the upward part of its longest axis, 0 to 1
  thickness_m REAL NOT NULL,          -- root mean square distance of its points from that plane
  radius_m REAL,                      -- of a cylinder
  whole_m REAL NOT NULL,              -- the size of the whole plane or cylinder that it was cut from; else 0
  height_m REAL NOT NULL,             -- of its centre, its lowest point and its highest, above the ground
  bottom_m REAL NOT NULL,
  top_m REAL NOT NULL,
  neighbours REAL NOT NULL,           -- the voxels within 0.45 m of each of its own; this depends on the sensor
  -- The shape of the cloud within 0.45, 0.9, 1.8 and 3.6 m of its points. Linear, planar and scattered add up to 1.
  -- Level is the upward part of the normal, and upright that of the longest axis.
  -- Where a scale holds fewer than five voxels, the next stands in.
  fine_linear REAL NOT NULL,
  fine_planar REAL NOT NULL,
  fine_scattered REAL NOT NULL,
  fine_level REAL NOT NULL,
  fine_upright REAL NOT NULL,
  middle_linear REAL NOT NULL,
  middle_planar REAL NOT NULL,
  middle_scattered REAL NOT NULL,
  middle_level REAL NOT NULL,
  middle_upright REAL NOT NULL,
  coarse_linear REAL NOT NULL,
  coarse_planar REAL NOT NULL,
  coarse_scattered REAL NOT NULL,
  coarse_level REAL NOT NULL,
  coarse_upright REAL NOT NULL,
  wide_linear REAL NOT NULL,
  wide_planar REAL NOT NULL,
  wide_scattered REAL NOT NULL,
  wide_level REAL NOT NULL,
  wide_upright REAL NOT NULL,
  -- The upright columns, 0.6 m square, that its points lie in.
  column_top_m REAL NOT NULL,         -- the height of their highest point
  column_bottom_m REAL NOT NULL,      -- and of the lowest that is not ground; 0 if all is ground
  column_fill REAL NOT NULL,          -- the share of the way up to the top that holds points
  column_run_m REAL NOT NULL,         -- how far they hold points without a gap, above and below its own
  ground_seen REAL NOT NULL,          -- the share of them in which the ground was seen
  crowding REAL NOT NULL,             -- the share of the columns round about that hold points at its height
  -- Its cluster; 0 for ground.
  cluster_length_m REAL NOT NULL,
  cluster_width_m REAL NOT NULL,
  cluster_bottom_m REAL NOT NULL,
  cluster_top_m REAL NOT NULL,
  cluster_scattered REAL NOT NULL,    -- the mean of fine_scattered
  intensity REAL,                     -- means, where the cloud has them
  red REAL,                           -- 0 to 255
  green REAL,
  blue REAL
);
CREATE INDEX IF NOT EXISTS cloud_segment_by_map ON cloud_segment (map_id);
CREATE INDEX IF NOT EXISTS cloud_segment_by_cloud ON cloud_segment (cloud_id);

-- Segments of one cloud that touch or are near. Each pair is listed once, and `a` has the lower centre.
CREATE TABLE IF NOT EXISTS cloud_link (
  a INTEGER NOT NULL REFERENCES cloud_segment ON DELETE CASCADE,
  b INTEGER NOT NULL REFERENCES cloud_segment ON DELETE CASCADE,
  gap_m REAL NOT NULL,                -- between their nearest voxels
  contact REAL NOT NULL,              -- the share of the smaller one's voxels that are next to the other, 0 to 1
  steepness REAL NOT NULL,            -- the upward part of the direction from a to b, 0 to 1
  parallel REAL NOT NULL,             -- the cosine between their normals, 0 to 1
  offset_m REAL NOT NULL,             -- how far the smaller one's centre is from the larger one's plane
  unlike REAL NOT NULL,               -- the distance between their fine and middle shapes
  PRIMARY KEY (a, b)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS cloud_link_by_b ON cloud_link (b);

-- Up to 200 points of a segment, in little-endian arrays. The view cloud_point unpacks them.
CREATE TABLE IF NOT EXISTS cloud_block (
  segment_id INTEGER NOT NULL REFERENCES cloud_segment ON DELETE CASCADE,
  numbers BLOB NOT NULL,              -- uint32: each point's place in its cloud, from 0
  positions BLOB NOT NULL,            -- three uint32: x, y and z in steps from the cloud's origin
  colours BLOB,                       -- three bytes: red, green and blue
  intensities BLOB                    -- float32
);
CREATE INDEX IF NOT EXISTS cloud_block_by_segment ON cloud_block (segment_id);

-- Each point as a row, in plain SQL that any client can run. Narrow it by segment_id.
-- A byte's value is its place in `bytes`, and 0 if it is not there.
CREATE VIEW IF NOT EXISTS cloud_point AS
SELECT b.segment_id,
  instr(bytes, substr(numbers, 4 * key + 1, 1)) + instr(bytes, substr(numbers, 4 * key + 2, 1)) * 256 +
    instr(bytes, substr(numbers, 4 * key + 3, 1)) * 65536 + instr(bytes, substr(numbers, 4 * key + 4, 1)) * 16777216 AS number,
  origin_x + step_m * (
    instr(bytes, substr(positions, 12 * key + 1, 1)) + instr(bytes, substr(positions, 12 * key + 2, 1)) * 256 +
    instr(bytes, substr(positions, 12 * key + 3, 1)) * 65536 + instr(bytes, substr(positions, 12 * key + 4, 1)) * 16777216) AS x,
  origin_y + step_m * (
    instr(bytes, substr(positions, 12 * key + 5, 1)) + instr(bytes, substr(positions, 12 * key + 6, 1)) * 256 +
    instr(bytes, substr(positions, 12 * key + 7, 1)) * 65536 + instr(bytes, substr(positions, 12 * key + 8, 1)) * 16777216) AS y,
  origin_z + step_m * (
    instr(bytes, substr(positions, 12 * key + 9, 1)) + instr(bytes, substr(positions, 12 * key + 10, 1)) * 256 +
    instr(bytes, substr(positions, 12 * key + 11, 1)) * 65536 + instr(bytes, substr(positions, 12 * key + 12, 1)) * 16777216) AS z,
  instr(bytes, substr(colours, 3 * key + 1, 1)) AS red,
  instr(bytes, substr(colours, 3 * key + 2, 1)) AS green,
  instr(bytes, substr(colours, 3 * key + 3, 1)) AS blue
FROM cloud_block b
JOIN cloud_segment s ON s.id = b.segment_id
JOIN cloud c ON c.id = s.cloud_id
JOIN (SELECT CAST(
    X'0102030405060708090A0B0C0D0E0F101112131415161718191A1B1C1D1E1F202122232425262728292A2B2C2D2E2F30313233' ||
    X'3435363738393A3B3C3D3E3F404142434445464748494A4B4C4D4E4F505152535455565758595A5B5C5D5E5F60616263646566' ||
    X'6768696A6B6C6D6E6F707172737475767778797A7B7C7D7E7F808182838485868788898A8B8C8D8E8F90919293949596979899' ||
    X'9A9B9C9D9E9FA0A1A2A3A4A5A6A7A8A9AAABACADAEAFB0B1B2B3B4B5B6B7B8B9BABBBCBDBEBFC0C1C2C3C4C5C6C7C8C9CACBCC' ||
    X'CDCECFD0D1D2D3D4D5D6D7D8D9DADBDCDDDEDFE0E1E2E3E4E5E6E7E8E9EAEBECEDEEEFF0F1F2F3F4F5F6F7F8F9FAFBFCFDFEFF' AS BLOB) AS bytes)
JOIN json_each('[' || rtrim(replace(hex(zeroblob(length(numbers) / 4)), '00', '0,'), ',') || ']');
