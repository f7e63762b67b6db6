-- Places and objects labelled together, by a factor graph whose variables are distributions, solved by least squares.
-- Its measurements are the beliefs of joint.sql's `parts_alone`; co-occurrence is counted on the labelled parts.
-- The answer is the view `part_distribution`.
--
--   rsmap sql homes.db joint.sql -c "LEARN parts_alone WITH (prior_variance = 1); INFER parts_alone"
--   rsmap sql homes.db joint_continuous.sql

DROP TABLE IF EXISTS part_share;
DROP TABLE IF EXISTS part_pair;
DROP TABLE IF EXISTS part_context;
DROP TABLE IF EXISTS part_pull;

-- One element of a part's distribution. Hopeless labels are left out.
CREATE TABLE part_share (id INTEGER PRIMARY KEY, part_id INTEGER, label TEXT, measured REAL, p REAL);
CREATE INDEX part_share_by_part ON part_share (part_id);
INSERT INTO part_share (part_id, label, measured)
SELECT id, b.label, p / sum(p) OVER (PARTITION BY id)
FROM (SELECT *, max(p) OVER (PARTITION BY id) AS best FROM belief_scene_part_label) b JOIN scene_part s USING (id)
WHERE s.label IS NULL AND p > best / 30;
INSERT INTO part_share (part_id, label, measured, p)
SELECT id, label, 1, 1 FROM scene_part
WHERE label IS NOT NULL AND id IN (SELECT a FROM scene_neighbour JOIN part_share ON part_id = b);

-- A part has `usual` neighbours with the label `beside`, on average over its kind, and `lift` times as many if it has
-- `label`. Two made-up links draw the lift of rare pairs towards 1.
CREATE TABLE part_pair (label TEXT, beside TEXT, usual REAL, lift REAL, PRIMARY KEY (label, beside));
WITH known AS (SELECT * FROM scene_part WHERE label IS NOT NULL),
link AS MATERIALIZED (
  SELECT a.kind, a.label, b.label AS beside, count(*) AS n
  FROM scene_neighbour l JOIN known a ON a.id = l.a JOIN known b ON b.id = l.b GROUP BY 1, 2, 3)
INSERT OR IGNORE INTO part_pair
SELECT label, beside, usual, (coalesce(link.n, 0) + 2) / (parts * usual + 2)
FROM (SELECT kind, label, count(*) AS parts FROM known GROUP BY 1, 2)
JOIN (SELECT kind, beside, total(n) / (SELECT count(*) FROM known k WHERE k.kind = link.kind) AS usual
      FROM link GROUP BY 1, 2) USING (kind)
LEFT JOIN link USING (kind, label, beside);

-- `log_z` is what makes a part's shares add up to 1. Neighbours repeat each other's news, so they count for half at
-- most, and for two and a half all together.
CREATE TABLE part_context (part_id INTEGER PRIMARY KEY, weight REAL, start REAL, log_z REAL);
INSERT INTO part_context (part_id, weight)
SELECT part_id, 2.5 / max(count(b), 5)
FROM (SELECT DISTINCT part_id FROM part_share WHERE p IS NULL) LEFT JOIN scene_neighbour ON a = part_id GROUP BY 1;

-- With Poisson counts of neighbours, a label gains ln(lift) for each that is there, and loses those that it expects.
-- The second kind of row carries the loss, and gives a part without links its rows too.
CREATE TABLE part_pull AS
  SELECT a.id AS share_id, b.id AS other_id, ln(lift) AS gain, 0 AS loss
  FROM part_share a JOIN scene_neighbour l ON l.a = a.part_id JOIN part_share b ON b.part_id = l.b
  JOIN part_pair c ON c.label = a.label AND c.beside = b.label
  WHERE a.p IS NULL
  UNION ALL
  SELECT id, id, 0, total(usual * lift) FROM part_share LEFT JOIN part_pair USING (label) WHERE p IS NULL GROUP BY id;
CREATE INDEX part_pull_by_share ON part_pull (share_id);

UPDATE part_context SET start = (
  SELECT ln(sum(a.measured * exp(weight * (
    SELECT sum(gain * b.measured - loss) FROM part_pull JOIN part_share b ON b.id = other_id WHERE share_id = a.id))))
  FROM part_share a WHERE a.part_id = part_context.part_id);

CREATE OR REPLACE VARIABLE part_share.p REAL START measured;
CREATE OR REPLACE VARIABLE part_context.log_z REAL START start;

-- A light pull towards the measurement picks the nearer story, where parts could agree on either of two.
CREATE OR REPLACE TEMPLATE share_measured WEIGHT -0.1 USING gaussian AS SELECT pow(p - measured, 2) FROM part_share;
-- Each distribution should be its measurement, times what the distributions around it suggest.
CREATE OR REPLACE TEMPLATE share_in_context WEIGHT -1 USING gaussian AS
  SELECT pow(a.p - a.measured * exp(c.weight * sum(l.gain * b.p - l.loss) - c.log_z), 2)
  FROM part_pull l JOIN part_share a ON a.id = l.share_id JOIN part_share b ON b.id = l.other_id
  JOIN part_context c ON c.part_id = a.part_id
  GROUP BY a.id, c.part_id;
CREATE OR REPLACE TEMPLATE shares_add_up WEIGHT -1000 USING gaussian AS
  SELECT pow(sum(p) - 1, 2) FROM part_share GROUP BY part_id;
CREATE OR REPLACE MODEL part_shares AS (share_measured, share_in_context, shares_add_up);
INFER part_shares MAP;

DROP VIEW IF EXISTS part_distribution;
CREATE VIEW part_distribution AS
  SELECT part_id, label, max(p, 0) / sum(max(p, 0)) OVER (PARTITION BY part_id) AS p FROM inferred_part_share;
