-- From a scene classifier's scores to a category for each frame, each cell of a grid, and each place.
-- The tables are those of schema/scenes.sql. The categories are the classifier's, so even the definitions wait for the
-- maps in hand.

--map 45 id IN (SELECT map_id FROM scene_frame)

-- Without a prior, the 64 categories with the most score are expected alike.
CREATE TABLE IF NOT EXISTS scene_expected (map_id INTEGER, category TEXT, p REAL, PRIMARY KEY (map_id, category));
DELETE FROM scene_expected;
INSERT INTO scene_expected
SELECT map_id, category, weight / sum(weight) OVER (PARTITION BY map_id)
FROM (SELECT map_id, category, weight FROM map_in_hand JOIN scene_prior USING (map_id)
      UNION ALL
      SELECT map_id, category, 1.0
      FROM (SELECT map_id, s.category, row_number() OVER (PARTITION BY map_id ORDER BY sum(p) DESC, s.category) AS rank
            FROM map_in_hand JOIN scene_frame f USING (map_id) JOIN scene_score s ON s.frame_id = f.id GROUP BY 1, 2)
      WHERE rank <= 64 AND map_id NOT IN (SELECT map_id FROM scene_prior));

-- Each frame, beside the one before. Without poses, the camera is taken to move at 0.5 m/s. Photos with neither pose
-- nor time have a NULL `moved_m`, and are judged one by one.
CREATE TABLE IF NOT EXISTS scene_step (
  frame_id INTEGER PRIMARY KEY, map_id INTEGER, before_id INTEGER, place_id INTEGER,
  moved_m REAL,
  novelty REAL,      -- how much of an independent look the frame is
  change REAL        -- the chance that the category is drawn anew
);
DELETE FROM scene_step;
INSERT INTO scene_step
SELECT id, map_id, before_id, place_id, moved_m,
       -- A classifier repeats its mistakes, so the same answer from nearly the same spot is hardly news.
       iif(best IS NOT best_before OR moved_m IS NULL, 1,
           min(1, 0.03 + pow(moved_m / 4, 2) + iif(place_id <> place_before, 0.3, 0))),
       iif(place_id <> place_before, 0.9, 1 - 0.9999 * exp(-moved_m / 20))
FROM (SELECT f.id, f.map_id, lag(f.id) OVER walk AS before_id, r.place_id, lag(r.place_id) OVER walk AS place_before,
             coalesce(sqrt(pow(f.x - lag(f.x) OVER walk, 2) + pow(f.y - lag(f.y) OVER walk, 2)),
                      0.5e-9 * abs(f.time_ns - lag(f.time_ns) OVER walk)) AS moved_m,
             best, lag(best) OVER walk AS best_before
      FROM map_in_hand JOIN scene_frame f USING (map_id) LEFT JOIN primitive r ON r.id = f.region_id
      LEFT JOIN (SELECT frame_id, s.category AS best, max(s.p)
                 FROM map_in_hand h JOIN scene_frame f USING (map_id) JOIN scene_score s ON s.frame_id = f.id
                 JOIN scene_expected e ON (e.map_id, e.category) = (h.map_id, s.category) GROUP BY 1)
        ON frame_id = f.id
      WINDOW walk AS (PARTITION BY f.map_id ORDER BY f.id));

CREATE OR REPLACE DOMAIN scene_category AS
  SELECT category FROM scene_expected
  UNION SELECT category FROM map_in_hand JOIN scene_frame USING (map_id) WHERE category IS NOT NULL
  UNION SELECT category FROM map_in_hand JOIN scene_cell USING (map_id) WHERE category IS NOT NULL;
CREATE OR REPLACE VARIABLE scene_frame.category IN scene_category;
CREATE OR REPLACE VARIABLE scene_cell.category IN scene_category;

-- The filter over time: a hidden Markov chain, which INFER solves forwards and backwards.

-- Scores are renormalised over what is expected. A category without one counts as 0.02, or less in a flat distribution.
CREATE OR REPLACE TEMPLATE scene_scores WEIGHT 1 AS
  SELECT s.gain FROM scene_frame f JOIN (
    SELECT frame_id, category, novelty * ln(1 + s.p / max(s.p) OVER (PARTITION BY frame_id) / 0.02) AS gain
    FROM scene_step JOIN scene_score s USING (frame_id) JOIN scene_expected USING (map_id, category) WHERE s.p > 0) s
  ON s.frame_id = f.id WHERE f.category = s.category;

-- The category stays, or else is drawn from the prior, as it is at the start of a walk. An unexpected one has no row,
-- so the others' scores are raised by 50 to rule it out.
CREATE OR REPLACE TEMPLATE scene_drawn WEIGHT 1 AS
  SELECT 50 + ln(e.p) FROM scene_frame f JOIN scene_expected e USING (map_id) WHERE f.category = e.category;
CREATE OR REPLACE TEMPLATE scene_stays WEIGHT 1 AS
  SELECT ln(1 + (1 - s.change) / (s.change * e.p))
  FROM scene_step s JOIN scene_frame a ON a.id = s.before_id JOIN scene_frame b ON b.id = s.frame_id
  JOIN scene_expected e ON e.map_id = s.map_id
  WHERE s.change IS NOT NULL AND a.category = b.category AND b.category = e.category;

CREATE OR REPLACE MODEL scene_filter AS (scene_scores, scene_drawn, scene_stays);
INFER scene_filter WHERE map_id IN (SELECT m.map_id FROM map_in_hand m);

-- The filter over space: each ray carries its frame's belief to the cells that it crosses.

-- A frame tells of the place where the camera is, and not of those that it glimpses through doors. Near floor counts
-- more, and since smoothed frames repeat each other, n looks count as the root of n.
CREATE TABLE IF NOT EXISTS scene_vote (cell_id INTEGER, category TEXT, gain REAL, PRIMARY KEY (cell_id, category));
DELETE FROM scene_vote;
WITH believed AS MATERIALIZED (
  SELECT id AS frame_id, label AS category, ln(1 + p / 0.002) AS gain
  FROM (SELECT id, label, p FROM belief_scene_frame_category WHERE p > 0.0002
        UNION ALL SELECT id, category, 1 FROM scene_frame WHERE category IS NOT NULL)),
look AS MATERIALIZED (
  SELECT frame_id, cell_id, 1 / (1 + range_m) AS weight
  FROM scene_step s JOIN scene_ray USING (frame_id) JOIN scene_cell c ON c.id = cell_id
  JOIN primitive r ON r.id = c.region_id
  WHERE r.place_id IS s.place_id)
INSERT INTO scene_vote
SELECT cell_id, category, gain / norm
FROM (SELECT cell_id, category, sum(weight * gain) AS gain FROM look JOIN believed USING (frame_id) GROUP BY 1, 2)
JOIN (SELECT cell_id, sqrt(sum(weight * weight)) AS norm FROM look GROUP BY 1) USING (cell_id);

CREATE OR REPLACE TEMPLATE scene_votes WEIGHT 1 AS
  SELECT v.gain FROM scene_cell c JOIN scene_vote v ON v.cell_id = c.id WHERE c.category = v.category;
CREATE OR REPLACE MODEL scene_grid AS (scene_votes);
INFER scene_grid WHERE scene_cell.map_id IN (SELECT m.map_id FROM map_in_hand m);

-- A cell that no look reached is not mapped.
DELETE FROM inferred_scene_cell
WHERE map_id IN (SELECT map_id FROM map_in_hand) AND id NOT IN (SELECT cell_id FROM scene_vote);
DELETE FROM inferred_scene_cell WHERE id NOT IN (SELECT id FROM scene_cell);
DELETE FROM inferred_scene_frame WHERE id NOT IN (SELECT id FROM scene_frame);
DELETE FROM belief_scene_cell_category WHERE id NOT IN (SELECT id FROM inferred_scene_cell);
DELETE FROM belief_scene_frame_category WHERE id NOT IN (SELECT id FROM inferred_scene_frame);

-- Places take the mean of their cells, and hand it on to categories.sql with a little doubt.
DELETE FROM place_scene WHERE place_id IN (SELECT id FROM map_in_hand JOIN place USING (map_id));
INSERT INTO place_scene
SELECT place_id, label, m2 / sum(m2) OVER (PARTITION BY place_id), sum(m2) OVER (PARTITION BY place_id)
FROM (SELECT r.place_id, coalesce(b.label, c.category) AS label, sum(c.area_m2 * coalesce(b.p, 1)) AS m2
      FROM map_in_hand JOIN inferred_scene_cell c USING (map_id) JOIN primitive r ON r.id = c.region_id
      LEFT JOIN belief_scene_cell_category b ON b.id = c.id
      WHERE r.place_id IS NOT NULL GROUP BY 1, 2);

DELETE FROM category_evidence WHERE source = 'scene' AND map_id IN (SELECT map_id FROM map_in_hand);
INSERT INTO category_evidence (map_id, place_id, source, category, likelihood)
SELECT map_id, place_id, 'scene', category, 0.98 * p
FROM map_in_hand JOIN place USING (map_id) JOIN place_scene ON place_id = id WHERE p > 0.01;
