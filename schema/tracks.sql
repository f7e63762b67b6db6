-- What moves, and what was seen when. queries/tracks.sql links the sightings into tracks.

-- One thing through time.
CREATE TABLE IF NOT EXISTS track (
  id INTEGER PRIMARY KEY,             -- the least of its sightings' ids
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  object_id INTEGER REFERENCES object ON DELETE SET NULL,   -- what stands for it in the final map, if anything
  type TEXT,
  type_p REAL,
  moves_p REAL,                       -- the probability that it moved while it was watched
  sightings INTEGER NOT NULL,
  first_ns INTEGER NOT NULL,
  last_ns INTEGER NOT NULL,
  x REAL NOT NULL,                    -- where it was last, and its velocity then
  y REAL NOT NULL,
  vx REAL NOT NULL,
  vy REAL NOT NULL,
  rest_s REAL NOT NULL                -- how long it had stood there; 0 if it was on the move
);
CREATE INDEX IF NOT EXISTS track_by_map ON track (map_id);
CREATE INDEX IF NOT EXISTS track_by_object ON track (object_id);

-- One thing in one frame. All but the time and the position may be NULL.
CREATE TABLE IF NOT EXISTS sighting (
  id INTEGER PRIMARY KEY CHECK (id > 0),
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  time_ns INTEGER NOT NULL,           -- the same for all sightings of a frame
  x REAL NOT NULL,
  y REAL NOT NULL,
  sensor TEXT,                        -- tells apart sensors that take turns
  length_m REAL,
  width_m REAL,
  height_m REAL,
  look TEXT,                          -- a JSON array, such as a colour histogram or an embedding
  type TEXT,                          -- what it seemed to be in this frame alone
  guesses TEXT,                       -- the same as probabilities: {"pole": 0.6, "person": 0.4}
  seen_through REAL,                  -- share of it that was empty space a moment before or after
  track_id INTEGER REFERENCES track ON DELETE SET NULL,
  true_track,                         -- for training: the same for all sightings of a thing, and NULL for a false one
  true_moves INTEGER,                 -- for training: whether the thing was moving
  source_id,                          -- its id where it came from: an object's, a first leg's, or your own
  CONSTRAINT "the time, x and y must be numbers" CHECK (max(abs(x), abs(y)) < 1e9 AND max(time_ns, x, y) < 1e19),
  CONSTRAINT "a size must be a number from 0 up"
    CHECK (length_m BETWEEN 0 AND 1e9 AND width_m BETWEEN 0 AND 1e9 AND height_m BETWEEN 0 AND 1e9),
  CONSTRAINT "seen_through must be from 0 to 1" CHECK (seen_through BETWEEN 0 AND 1),
  CONSTRAINT "look must be a JSON array" CHECK (look IS NULL OR json_valid(look) AND json_type(look) = 'array'),
  CONSTRAINT "guesses must be a JSON object"
    CHECK (guesses IS NULL OR json_valid(guesses) AND json_type(guesses) = 'object')
);
CREATE INDEX IF NOT EXISTS sighting_by_map ON sighting (map_id, time_ns);
CREATE INDEX IF NOT EXISTS sighting_by_track ON sighting (track_id);

-- The primitives that a sighting was made of.
CREATE TABLE IF NOT EXISTS sighting_part (
  primitive_id INTEGER PRIMARY KEY REFERENCES primitive ON DELETE CASCADE,
  sighting_id INTEGER NOT NULL REFERENCES sighting ON DELETE CASCADE
);
CREATE INDEX IF NOT EXISTS sighting_part_by_sighting ON sighting_part (sighting_id);

-- Neighbouring echoes of one laser scan that are narrow enough to be a person's legs.
CREATE TABLE IF NOT EXISTS scan_cluster (
  id INTEGER PRIMARY KEY REFERENCES primitive ON DELETE CASCADE,
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  type TEXT,                          -- a variable
  time_ns INTEGER NOT NULL,
  sensor TEXT NOT NULL,               -- the laser's frame
  previous_id INTEGER,                -- the nearest cluster of that laser's scan before, within a stride
  shift_m REAL,                       -- how far that one lay, against the surroundings
  echoes INTEGER NOT NULL,
  range_m REAL NOT NULL,
  width_m REAL NOT NULL,              -- across the beams
  depth_m REAL NOT NULL,              -- along them
  spread_m REAL NOT NULL,             -- root mean square distance of the echoes from their mean,
  off_line_m REAL NOT NULL,           -- from the best line,
  off_circle_m REAL NOT NULL,         -- and from the best circle
  radius_m REAL NOT NULL,
  bulge_m REAL NOT NULL,              -- how much nearer its middle is than its ends
  roughness_m REAL NOT NULL,          -- the median bend between neighbouring beams
  least_step_m REAL NOT NULL,         -- how much farther the beams on its two sides reach; negative if it is hidden
  most_step_m REAL NOT NULL,
  clearance_m REAL NOT NULL,          -- to the nearest other echo, at most 1
  near_m REAL NOT NULL,               -- the width of all else that was seen within 0.4 m,
  around_m REAL NOT NULL,             -- and within 1 m
  gone_soon REAL NOT NULL,            -- shares of it that scans a quarter of a second away saw through,
  stays_soon REAL NOT NULL,           -- and saw again
  gone_later REAL NOT NULL,           -- the same for scans about a second away
  stays_later REAL NOT NULL,
  lost_later REAL NOT NULL,           -- the part of gone_later whose beams had no echo at all
  rides REAL NOT NULL                 -- share of it that kept its place against the laser, as the robot's own parts do
);
CREATE INDEX IF NOT EXISTS scan_cluster_by_scan ON scan_cluster (map_id, time_ns);

-- What became of a cloud segment's points in the frames around its own: how often their spots were seen through, and
-- how often they were seen again.
CREATE TABLE IF NOT EXISTS cloud_fate (
  segment_id INTEGER PRIMARY KEY REFERENCES primitive ON DELETE CASCADE,
  gone INTEGER NOT NULL,
  stayed INTEGER NOT NULL
);
