-- What cameras and detectors add to a map. A camera's axes are x right, y down and z ahead; pixel centres are whole.

CREATE TABLE IF NOT EXISTS camera_lens (
  id INTEGER PRIMARY KEY,
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  width INTEGER NOT NULL,             -- of its images, in pixels, as are the next four
  height INTEGER NOT NULL,
  fx REAL NOT NULL,
  fy REAL NOT NULL,
  cx REAL NOT NULL,
  cy REAL NOT NULL,
  fisheye INTEGER NOT NULL,           -- 1 for the equidistant model
  distortion TEXT NOT NULL            -- a JSON array, in the order of OpenCV and ROS: k1, k2, p1, p2, k3...
);
CREATE INDEX IF NOT EXISTS camera_lens_by_map ON camera_lens (map_id);

CREATE TABLE IF NOT EXISTS camera_frame (
  id INTEGER PRIMARY KEY,
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  lens_id INTEGER REFERENCES camera_lens ON DELETE CASCADE,   -- NULL without a calibration
  name TEXT NOT NULL,                 -- the image's file name, or its topic and number
  time_ns INTEGER,
  x REAL,                             -- the camera's pose in the map; NULL if unknown
  y REAL,
  z REAL,
  yaw REAL,                           -- of the way it looks
  qx REAL,
  qy REAL,
  qz REAL,
  qw REAL,
  depth_unit_m REAL NOT NULL,         -- of whole-numbered depth images
  image NOT NULL,                     -- a path, or a BLOB with the contents of an image file
  depth                               -- likewise, seen through the same lens; or NULL
);
CREATE INDEX IF NOT EXISTS camera_frame_by_map ON camera_frame (map_id);
CREATE INDEX IF NOT EXISTS camera_frame_by_lens ON camera_frame (lens_id);

-- A box in an image, from a network or a table.
CREATE TABLE IF NOT EXISTS camera_detection (
  id INTEGER PRIMARY KEY,
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  frame_id INTEGER NOT NULL REFERENCES camera_frame ON DELETE CASCADE,
  label TEXT NOT NULL,
  score REAL NOT NULL,                -- 0 to 1
  x1 REAL NOT NULL,                   -- its top left and bottom right corners, in pixels
  y1 REAL NOT NULL,
  x2 REAL NOT NULL,
  y2 REAL NOT NULL
);
CREATE INDEX IF NOT EXISTS camera_detection_by_map ON camera_detection (map_id);
CREATE INDEX IF NOT EXISTS camera_detection_by_frame ON camera_detection (frame_id);

-- How a primitive looks, over the frames that see it. The BLOBs are vectors of float32.
CREATE TABLE IF NOT EXISTS appearance (
  primitive_id INTEGER PRIMARY KEY REFERENCES primitive ON DELETE CASCADE,
  frames INTEGER NOT NULL,
  pixels INTEGER NOT NULL,            -- those that its points fell on, in all the frames
  red REAL NOT NULL,                  -- means, 0 to 255
  green REAL NOT NULL,
  blue REAL NOT NULL,
  colours BLOB NOT NULL,              -- 16 shares that add up to 1: 12 hues, then 4 greys from dark to light
  texture BLOB NOT NULL,              -- 12 energies of oriented filters: 4 directions at each of 3 scales
  sift BLOB NOT NULL,                 -- 128: the mean upright SIFT descriptor
  haar BLOB NOT NULL                  -- 10 contrasts: 5 Haar patterns at each of 2 scales
);
