-- The unknown scale of a map, as one camera alone makes it, from the usual sizes of its objects.
-- It reads scene_part, of parts.sql. Maps in `unscaled_map` have units of their own; the others are in metres, and
-- teach the sizes. The answer is the view `map_scale`.
--
--   rsmap sql homes.db scale.sql --param map=3

.read parts.sql
.parameter default map NULL

CREATE TABLE IF NOT EXISTS unscaled_map (map_id PRIMARY KEY, log_scale REAL);
INSERT OR IGNORE INTO unscaled_map (map_id) SELECT :map WHERE :map IS NOT NULL;

-- Sizes that you know. They override the learned ones.
CREATE TABLE IF NOT EXISTS usual_size (
  label TEXT NOT NULL,
  side TEXT NOT NULL CHECK (side IN ('length', 'width', 'height')),
  size_m REAL NOT NULL CHECK (size_m > 0),
  spread REAL NOT NULL DEFAULT 0.2 CHECK (spread > 0),   -- the deviation of its logarithm
  PRIMARY KEY (label, side)
);

-- An object without a label goes by its best score.
DROP TABLE IF EXISTS temp.part_side;
CREATE TEMP TABLE part_side AS
  SELECT id, map_id, coalesce(label, best) AS label, side,
         ln(CASE side WHEN 'length' THEN length WHEN 'width' THEN width ELSE height END) AS log_size
  FROM scene_part LEFT JOIN (SELECT part_id, label AS best, max(p) FROM scene_part_score GROUP BY 1) ON part_id = id,
       (SELECT 'length' AS side UNION SELECT 'width' UNION SELECT 'height')
  WHERE kind = 'object' AND log_size IS NOT NULL;

-- What each side of each object says that the scale is. Two made-up examples keep a rare label's spread wide.
-- An object's sides err together, and so do a map's objects of one label, which are often one product.
DROP TABLE IF EXISTS scale_cue;
CREATE TABLE scale_cue AS
  WITH size AS (
    SELECT label, side, ln(size_m) AS usual, spread FROM usual_size
    UNION ALL
    SELECT label, side, avg(log_size), sqrt((count(*) * variance(log_size) + 2 * 0.25) / (count(*) + 1))
    FROM part_side WHERE map_id NOT IN (SELECT map_id FROM unscaled_map)
      AND (label, side) NOT IN (SELECT label, side FROM usual_size)
    GROUP BY 1, 2)
  SELECT map_id, id AS part_id, side, usual - log_size AS log_scale, spread,
         4.0 / (1 + count(*) OVER (PARTITION BY id)) / (1 + count(*) OVER (PARTITION BY map_id, label, side)) AS weight
  FROM unscaled_map JOIN part_side USING (map_id) JOIN size USING (label, side);
CREATE INDEX scale_cue_by_map ON scale_cue (map_id);

-- An odd object makes a peak of its own, so the climb starts at the median.
CREATE OR REPLACE VARIABLE unscaled_map.log_scale REAL START (
  SELECT min(cue)
  FROM (SELECT c.log_scale AS cue, sum(weight) OVER (ORDER BY c.log_scale) / sum(weight) OVER () AS below
        FROM scale_cue c WHERE c.map_id = unscaled_map.map_id)
  WHERE below >= 0.5);

-- Student's t with four degrees of freedom, so that a doll's chair or a wrong label does little harm.
CREATE OR REPLACE TEMPLATE objects_have_usual_sizes WEIGHT -2.5 USING gaussian AS
  SELECT c.weight * ln(1 + pow((m.log_scale - c.log_scale) / c.spread, 2) / 3)
  FROM unscaled_map m JOIN scale_cue c ON c.map_id = m.map_id;
CREATE OR REPLACE MODEL scales AS (objects_have_usual_sizes);
INFER scales WHERE map_id IN (SELECT c.map_id FROM scale_cue c);

-- A map with no object of a known size has NULLs.
CREATE VIEW IF NOT EXISTS map_scale AS
  SELECT map_id, exp(i.log_scale) AS metres_per_unit, log_scale_sd AS relative_sd,
         (SELECT count(DISTINCT part_id) FROM scale_cue c WHERE c.map_id = m.map_id) AS objects
  FROM unscaled_map m LEFT JOIN inferred_unscaled_map i USING (map_id);
SELECT * FROM map_scale;
