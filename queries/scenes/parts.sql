-- The tables that joint.sql, joint_continuous.sql and scale.sql read. Fill them by IMPORT, or by parts_of_maps.sql.

-- A place or an object. Sizes that are not known stay NULL.
CREATE TABLE IF NOT EXISTS scene_part (
  id INTEGER PRIMARY KEY,
  map_id NOT NULL,
  kind TEXT NOT NULL CHECK (kind IN ('place', 'object')),
  label TEXT,                           -- NULL where it is to be inferred
  length REAL CHECK (length > 0),       -- the longer and the shorter side on the floor
  width REAL CHECK (width > 0),
  height REAL CHECK (height > 0),
  elevation REAL                        -- of its underside
);

-- An object and its place, two objects near each other, or two places with a way between them, in either order.
CREATE TABLE IF NOT EXISTS scene_link (
  a INTEGER NOT NULL REFERENCES scene_part ON DELETE CASCADE,
  b INTEGER NOT NULL REFERENCES scene_part ON DELETE CASCADE,
  PRIMARY KEY (a, b),
  CHECK (a <> b)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS scene_link_by_b ON scene_link (b);
CREATE VIEW IF NOT EXISTS scene_neighbour AS SELECT a, b FROM scene_link UNION SELECT b, a FROM scene_link;

-- What a detector or a scene classifier said of a part, if anything.
CREATE TABLE IF NOT EXISTS scene_part_score (
  part_id INTEGER NOT NULL REFERENCES scene_part ON DELETE CASCADE,
  label TEXT NOT NULL,
  p REAL NOT NULL CHECK (p BETWEEN 0 AND 1),
  PRIMARY KEY (part_id, label)
) WITHOUT ROWID;
