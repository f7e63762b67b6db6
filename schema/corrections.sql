-- What a map's earlier runs and its user's corrections ask of the next run.

-- The place that a region belonged to. A new place takes the id, type and name of the old one that it matches.
-- Pinned regions make up one place for each `place_id`, whatever the model thinks.
CREATE TABLE IF NOT EXISTS region_memory (
  region_id INTEGER PRIMARY KEY REFERENCES region ON DELETE CASCADE,
  place_id INTEGER NOT NULL,
  pinned INTEGER NOT NULL DEFAULT 0,
  type TEXT,
  name TEXT
);
