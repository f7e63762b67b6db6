-- What each place is used for, such as 'kitchen'; place.type only tells rooms from hallways. See docs/categories.md.

-- The maps whose categories are asked for. Any evidence about a map asks for them too.
CREATE TABLE IF NOT EXISTS category_request (map_id INTEGER PRIMARY KEY REFERENCES map ON DELETE CASCADE);

-- One observation is the rows with the same place, source and point. The categories that it does not list share what
-- the listed ones leave of 1. A likelihood of 1 is certain.
CREATE TABLE IF NOT EXISTS category_evidence (
  id INTEGER PRIMARY KEY,
  map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  place_id INTEGER REFERENCES place ON DELETE SET NULL,
  region_id INTEGER REFERENCES primitive ON DELETE SET NULL,   -- if given, each run sets place_id to its place
  x REAL,                             -- with neither of those, the row is about the region at this point
  y REAL,
  source TEXT NOT NULL DEFAULT 'label',
  category TEXT NOT NULL,
  likelihood REAL NOT NULL DEFAULT 0.8 CHECK (likelihood BETWEEN 0 AND 1)
);
CREATE INDEX IF NOT EXISTS category_evidence_by_map ON category_evidence (map_id);
CREATE INDEX IF NOT EXISTS category_evidence_by_place ON category_evidence (place_id);
CREATE INDEX IF NOT EXISTS category_evidence_by_region ON category_evidence (region_id);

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

-- Each run makes those rows anew, so a category that the user sets is kept as certain evidence.
CREATE TRIGGER IF NOT EXISTS keep_category AFTER UPDATE OF category ON place_category WHEN new.id > 0 BEGIN
  DELETE FROM category_evidence WHERE place_id = new.id AND source = 'label' AND likelihood = 1;
  INSERT INTO category_evidence (map_id, place_id, category, likelihood)
  SELECT new.map_id, new.id, new.category, 1 WHERE new.category IS NOT NULL;
END;
