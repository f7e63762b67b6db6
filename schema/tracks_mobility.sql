-- What can move. The figures are rough guesses: change them, and add your own types. A row that is deleted comes back.

CREATE TABLE IF NOT EXISTS mobility (
  type TEXT NOT NULL COLLATE NOCASE,  -- 'object' stands for every type that is not listed
  place_type TEXT NOT NULL DEFAULT '',   -- the row holds in such places; '' is anywhere else
  moving REAL NOT NULL DEFAULT 0 CHECK (moving >= 0 AND moving < 1),   -- the share that are on the move when seen
  stay_s REAL CHECK (stay_s > 0),     -- how long one at rest usually stays; NULL if it is fixed
  top_speed REAL CHECK (top_speed > 0),   -- metres a second
  PRIMARY KEY (type, place_type)
) WITHOUT ROWID;

INSERT OR IGNORE INTO mobility (type, place_type, moving, stay_s, top_speed)
SELECT type.value, column2, column3, column4, column5
FROM (VALUES
  ('["object"]', '', 0.1, 3600, NULL),
  ('["wall", "building", "facade", "fence", "pole", "pillar", "tree", "trunk", "foliage", "vegetation", "wire", "sign",
     "traffic light", "stop sign", "fire hydrant", "parking meter", "bench", "door", "window", "sink", "toilet"]',
   '', 0, NULL, NULL),
  ('["person", "pedestrian"]', '', 0.7, 20, 4),
  ('["dog", "cat"]', '', 0.5, 30, 8),
  ('["cyclist", "bicyclist"]', '', 0.9, 20, 12),
  ('["bicycle", "motorbike", "motorcycle"]', '', 0.3, 7200, 40),
  ('["car", "van", "truck", "vehicle"]', '', 0.3, 3600, 60),
  ('["car", "van", "truck", "vehicle"]', 'street', 0.6, 600, 60),
  ('["car", "van", "truck", "vehicle"]', 'parking', 0.05, 14400, 60),
  ('["bus", "tram", "train"]', '', 0.7, 40, 60),
  ('["chair", "bin", "backpack", "suitcase", "bottle", "cup", "book", "laptop", "clutter"]', '', 0.005, 14400, 2),
  ('["desk", "table", "diningtable", "dining table", "sofa", "couch", "bed", "cabinet", "shelf", "refrigerator",
     "tvmonitor", "tv", "pottedplant", "potted plant", "fire extinguisher"]', '', 0, 3e7, 2)),
  json_each(column1) type;

-- The spans of time that the view `landmark` has rows for.
CREATE TABLE IF NOT EXISTS landmark_span (span_s REAL PRIMARY KEY CHECK (span_s >= 0)) WITHOUT ROWID;
INSERT INTO landmark_span SELECT * FROM (VALUES (60), (1800), (86400)) WHERE NOT EXISTS (SELECT 1 FROM landmark_span);
