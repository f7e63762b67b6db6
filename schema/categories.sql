-- What each place is used for, such as 'kitchen'; place.type only tells rooms from hallways. See docs/categories.md.

-- The maps whose categories are asked for. Any evidence about a map asks for them too.
CREATE TABLE IF NOT EXISTS category_request (map_id INTEGER PRIMARY KEY REFERENCES map ON DELETE CASCADE);

-- One observation is the rows with the same place and source. Its likelihoods matter only in proportion to each other.
-- The categories that it does not list share what the listed ones leave of 1.
CREATE TABLE IF NOT EXISTS category_evidence (
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  place_id INTEGER REFERENCES place ON DELETE SET NULL,
  x REAL,                             -- without a place_id, the row is about the place at this point
  y REAL,
  source TEXT NOT NULL DEFAULT 'label',
  category TEXT NOT NULL,
  likelihood REAL NOT NULL CHECK (likelihood >= 0)
);
CREATE INDEX IF NOT EXISTS category_evidence_by_map ON category_evidence (map_id);
CREATE INDEX IF NOT EXISTS category_evidence_by_place ON category_evidence (place_id);

-- A row for each place, with the place's id, and one with a negative id for each placeholder: unexplored space.
CREATE TABLE IF NOT EXISTS place_category (
  id INTEGER PRIMARY KEY,
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  place_id INTEGER NOT NULL REFERENCES place ON DELETE CASCADE,   -- the place, or the one that leads to the placeholder
  category TEXT,                      -- a variable: the answer is in inferred_place_category
  x REAL NOT NULL,
  y REAL NOT NULL
);
CREATE INDEX IF NOT EXISTS place_category_by_map ON place_category (map_id);
CREATE INDEX IF NOT EXISTS place_category_by_place ON place_category (place_id);
