-- Places and objects labelled together, by a CRF that learns which of them are found with which.
-- It reads the tables of parts.sql, and defines two models: `parts_alone`, and `parts_together`.
--
--   rsmap sql homes.db joint.sql
--   rsmap sql homes.db -c "LEARN parts_together WITH (method = 'likelihood', prior_variance = 0.5, iterations = 30)"
--   rsmap sql homes.db -c "INFER parts_together; SELECT id, label, label_p FROM inferred_scene_part"

.read parts.sql

CREATE OR REPLACE DOMAIN part_label AS
  SELECT label FROM scene_part WHERE label IS NOT NULL UNION SELECT label FROM scene_part_score;
CREATE OR REPLACE VARIABLE scene_part.label IN part_label;

-- A quadratic in the logarithms of the sizes gives each label a usual shape, and a spread about it.
CREATE OR REPLACE TEMPLATE part_shape AS
  SELECT label, kind, ln(length) AS l, ln(width) AS w, ln(height) AS h, elevation AS e,
         pow(ln(length), 2) AS ll, pow(ln(width), 2) AS ww, pow(ln(height), 2) AS hh, pow(elevation, 2) AS ee,
         ln(length / width) AS slender, ln(height / width) AS upright, pow(ln(height / width), 2) AS uu
  FROM scene_part;

-- A label that the classifier does not list counts as 0.001.
CREATE OR REPLACE TEMPLATE part_scores WEIGHT 1 AS
  SELECT ln(max(s.p / 0.001, 1)) FROM scene_part p JOIN scene_part_score s ON s.part_id = p.id WHERE p.label = s.label;

-- Co-occurrence: a weight for each pair of labels.
CREATE OR REPLACE TEMPLATE found_in AS
  SELECT p.label, o.label FROM scene_neighbour l JOIN scene_part p ON p.id = l.a JOIN scene_part o ON o.id = l.b
  WHERE p.kind = 'place' AND o.kind = 'object';

-- A shelf of twenty books would count the same news hundreds of times. So each object is tied to just one of its
-- earlier neighbours, the most alike, which also lets a room be solved exactly.
CREATE VIEW IF NOT EXISTS scene_tie AS
  WITH pair AS (
    SELECT a, b, a.kind,
           coalesce(abs(ln(a.length / b.length)), 0.3) + coalesce(abs(ln(a.width / b.width)), 0.3)
           + coalesce(abs(ln(a.height / b.height)), 0.3) + coalesce(2 * abs(a.elevation - b.elevation), 0.3) AS unlike
    FROM scene_neighbour JOIN scene_part a ON a.id = a JOIN scene_part b ON b.id = b WHERE a.kind = b.kind AND b < a)
  SELECT a, b, unlike FROM pair WHERE kind = 'place'
  UNION ALL SELECT a, b, min(unlike) FROM pair WHERE kind = 'object' GROUP BY a;
CREATE OR REPLACE TEMPLATE found_beside SYMMETRIC AS
  SELECT a.label, b.label FROM scene_tie t JOIN scene_part a ON a.id = t.a JOIN scene_part b ON b.id = t.b;
CREATE OR REPLACE TEMPLATE look_alike AS
  SELECT a.label = b.label AS same, (a.label = b.label) * ln(0.1 + t.unlike) AS unlike
  FROM scene_tie t JOIN scene_part a ON a.id = t.a JOIN scene_part b ON b.id = t.b WHERE a.kind = 'object';

-- A home has several bedrooms, but seldom two kitchens.
CREATE OR REPLACE TEMPLATE found_twice AS
  SELECT a.label FROM scene_part a JOIN scene_part b ON b.map_id = a.map_id AND a.id < b.id
  WHERE a.kind = 'place' AND b.kind = 'place' AND a.label = b.label;

CREATE OR REPLACE MODEL parts_alone AS (part_shape, part_scores);
CREATE OR REPLACE MODEL parts_together AS (part_shape, part_scores, found_in, found_beside, look_alike, found_twice);
