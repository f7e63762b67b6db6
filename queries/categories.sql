-- What each place is used for, what lies beyond a map's frontiers, and how novel the whole is.
-- The tables are those of schema/categories.sql, and docs/categories.md shows them in use.
--
-- A GraphSPN says which categories go together. Each place's shape, its objects and any evidence then weigh in.

CREATE OR REPLACE DOMAIN place_use AS ('corridor', 'office', 'open_office', 'meeting_room', 'laboratory', 'kitchen',
                                       'bathroom', 'storage', 'living_room', 'bedroom');
CREATE OR REPLACE VARIABLE place_category.category IN place_use;

-- What is measured of each row of place_category. `kind` is a place's type, or says where a placeholder lies: 'behind
-- a door', or 'further on' in the same open space.
CREATE TABLE IF NOT EXISTS category_site (
  id INTEGER PRIMARY KEY, map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  kind TEXT, area_m2 REAL, frontier REAL);
CREATE INDEX IF NOT EXISTS category_site_by_map ON category_site (map_id);

-- The sites that open onto each site, numbered by their doors' order around it.
CREATE TABLE IF NOT EXISTS category_link (
  hub INTEGER, turn INTEGER, site INTEGER, map_id INTEGER NOT NULL REFERENCES map ON DELETE CASCADE,
  PRIMARY KEY (hub, turn)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS category_link_by_map ON category_link (map_id);

-- Minus the log-probability of a map's categories, over what it would be if all were equally likely.
CREATE TABLE IF NOT EXISTS map_novelty (map_id INTEGER PRIMARY KEY REFERENCES map ON DELETE CASCADE, novelty REAL);

------------------------------------------------------------------------------------------------------------------------
-- Structure. Rooms depend on each other only a little, which the usual penalty would miss.

CREATE OR REPLACE TEMPLATE lone_place USING spn AS
  SELECT a.category FROM place_category a JOIN category_site s ON s.id = a.id WHERE s.kind <> 'further on';

CREATE OR REPLACE TEMPLATE joined_places USING spn (penalty = 0.25) AS
  SELECT a.category, b.category
  FROM category_link l JOIN place_category a ON a.id = l.hub JOIN place_category b ON b.id = l.site;

CREATE OR REPLACE TEMPLATE three_in_a_row USING spn (penalty = 0.25) AS
  SELECT a.category, b.category, c.category
  FROM category_link p JOIN place_category a ON a.id = p.site
  JOIN category_link q ON (q.hub, q.turn) = (p.hub, p.turn + 1) JOIN place_category b ON b.id = q.site
  JOIN category_link r ON (r.hub, r.turn) = (p.hub, p.turn + 2) JOIN place_category c ON c.id = r.site;

CREATE OR REPLACE TEMPLATE hub_and_four USING spn (penalty = 0.25, decompositions = 20) AS
  SELECT hub.category, a.category, b.category, c.category, d.category
  FROM category_link p JOIN place_category hub ON hub.id = p.hub JOIN place_category a ON a.id = p.site
  JOIN category_link q ON (q.hub, q.turn) = (p.hub, p.turn + 1) JOIN place_category b ON b.id = q.site
  JOIN category_link r ON (r.hub, r.turn) = (p.hub, p.turn + 2) JOIN place_category c ON c.id = r.site
  JOIN category_link s ON (s.hub, s.turn) = (p.hub, p.turn + 3) JOIN place_category d ON d.id = s.site;

CREATE OR REPLACE MODEL category_structure AS (lone_place, joined_places, three_in_a_row, hub_and_four);

------------------------------------------------------------------------------------------------------------------------
-- Each site by itself

CREATE OR REPLACE TEMPLATE site_shape AS
  SELECT c.category, s.kind, s.frontier, ln(s.area_m2) AS size, pow(ln(s.area_m2), 2) AS size_squared,
         ln(1 + (SELECT count(*) FROM category_link l WHERE l.hub = c.id)) AS ways_out
  FROM place_category c JOIN category_site s ON s.id = c.id WHERE c.id > 0;

CREATE OR REPLACE TEMPLATE site_objects AS
  SELECT c.category, feature(o.type, ln(1 + o.n))
  FROM place_category c
  JOIN (SELECT place_id, type, count(*) AS n FROM object WHERE type <> 'door' GROUP BY 1, 2) o ON o.place_id = c.id;

-- Such a placeholder hangs on its place alone, so inference stays exact.
CREATE OR REPLACE TEMPLATE goes_on AS
  SELECT a.category = b.category AS same, a.category = b.category AND a.category = 'corridor' AS same_corridor,
         feature(b.category, 1)
  FROM category_site s JOIN place_category b ON b.id = s.id JOIN place_category a ON a.id = b.place_id
  WHERE s.kind = 'further on';

-- Each listed category, against one that the observation does not list. Nothing is ruled out by more than 1,000 to 1.
CREATE OR REPLACE TEMPLATE site_evidence WEIGHT 1 AS
  SELECT ln(max(e.likelihood, e.least) / max(e.rest, e.least))
  FROM place_category c JOIN (
    SELECT place_id, category, likelihood, 1e-9 + 0.001 * max(likelihood) OVER observation AS least,
           (1 - sum(likelihood) OVER observation)
             / max(1, (SELECT count(*) FROM rs_domain WHERE name = 'place_use') - count(*) OVER observation) AS rest
    FROM category_evidence WINDOW observation AS (PARTITION BY place_id, source, x, y)) e
  ON e.place_id = c.id WHERE c.category = e.category;

CREATE OR REPLACE MODEL categories AS (lone_place, joined_places, three_in_a_row, hub_and_four,
                                       site_shape, site_objects, goes_on, site_evidence);

------------------------------------------------------------------------------------------------------------------------
-- The procedure, for the maps in map_in_hand

--map 50 setting = 'indoor' AND id IN (SELECT map_id FROM category_request UNION SELECT map_id FROM category_evidence) AND id IN (SELECT map_id FROM region)
--simulate categories --count 150
DELETE FROM place_category WHERE map_id IN map_in_hand;
DELETE FROM category_site WHERE map_id IN map_in_hand;
DELETE FROM category_link WHERE map_id IN map_in_hand;

-- Evidence that has only a point is about the region whose runs of cells include it. A run is three little-endian
-- numbers, and `digit` gives the worth of the hexadecimal digits of one.
WITH RECURSIVE digit AS MATERIALIZED (SELECT key, value FROM json_each('[0, 16, 1, 4096, 256, 1048576, 65536]')),
run (evidence_id, region_id, cell_row, cell_column, at) AS (
  SELECT e.id, r.id,
         g.height - 1 - floor(((y - origin_y) * cos(origin_yaw) - (x - origin_x) * sin(origin_yaw)) / resolution_m),
         floor(((x - origin_x) * cos(origin_yaw) + (y - origin_y) * sin(origin_yaw)) / resolution_m), 1
  FROM map_in_hand JOIN category_evidence e USING (map_id) JOIN grid g USING (map_id) JOIN region r USING (map_id)
  WHERE e.place_id IS NULL AND e.region_id IS NULL
    AND abs(x - mean_x) < 1 + 4 * sqrt(var_x) AND abs(y - mean_y) < 1 + 4 * sqrt(var_y)
  UNION ALL
  SELECT evidence_id, region_id, cell_row, cell_column, at + 12 FROM run JOIN region ON id = region_id
  WHERE at + 12 < length(runs))
UPDATE category_evidence SET region_id = found.region_id
FROM (SELECT evidence_id, region_id
      FROM (SELECT run.*, hex(substr(runs, at, 12)) AS text FROM run JOIN region ON id = region_id), digit
      GROUP BY evidence_id, region_id, at
      HAVING cell_row = sum(value * instr('123456789ABCDEF', substr(text, key, 1)))
         AND cell_column - sum(value * instr('123456789ABCDEF', substr(text, 8 + key, 1)))
             BETWEEN 0 AND sum(value * instr('123456789ABCDEF', substr(text, 16 + key, 1))) - 1) found
WHERE id = evidence_id;
UPDATE category_evidence SET place_id = (SELECT place_id FROM primitive WHERE id = region_id)
WHERE map_id IN map_in_hand AND region_id IS NOT NULL;

-- A frontier is floor that borders on much unknown space. Neighbouring stretches make one placeholder, if they belong
-- to the same place, or to none: floor that was only glimpsed through a door is part of no place.
DROP TABLE IF EXISTS temp.frontier;
CREATE TEMP TABLE frontier (region_id INTEGER PRIMARY KEY, map_id INTEGER, place_id INTEGER, site INTEGER);
INSERT INTO frontier
SELECT r.id, r.map_id, place_id, -r.id
FROM map_in_hand JOIN region r USING (map_id) JOIN primitive USING (id) LEFT JOIN inferred_place p ON p.id = place_id
WHERE p.type IS NOT 'outside' AND frontier_m > 1.5 AND frontier_m > wall_m * iif(p.type = 'room', 0.4, 0.1);
UPDATE frontier SET site = -component
FROM connected_components((
  SELECT graph(region1, region2)
  FROM frontier a JOIN passage ON region1 = a.region_id JOIN frontier b ON b.region_id = region2
  WHERE a.place_id IS b.place_id AND wall_on_cut < 0.3))
WHERE node = region_id;

-- A placeholder needs a way in from a place, and takes the widest. It stands at the far side of its floor.
DROP TABLE IF EXISTS temp.placeholder;
CREATE TEMP TABLE placeholder AS
  SELECT *, x + dx * reach AS far_x, y + dy * reach AS far_y
  FROM (SELECT *, sqrt(3 * (var_x * dx * dx + var_y * dy * dy + 2 * cov_xy * dx * dy))
                  / (dx * dx + dy * dy + 1e-9) AS reach
        FROM (SELECT site, f.map_id, coalesce(f.place_id, near.place_id) AS place_id,
                     f.place_id IS NULL AND e.width_m < 1.8 AS is_behind_door,
                     max(e.width_m), mean_x AS x, mean_y AS y, var_x, var_y, cov_xy,
                     mean_x - way.x AS dx, mean_y - way.y AS dy
              FROM frontier f JOIN region r ON r.id = f.region_id
              JOIN passage e ON e.region1 = r.id OR e.region2 = r.id JOIN primitive way ON way.id = e.id
              JOIN primitive near ON near.id = e.region1 + e.region2 - r.id
              WHERE near.place_id IN (SELECT id FROM inferred_place WHERE type <> 'outside')
                AND site IS NOT (SELECT site FROM frontier WHERE region_id = near.id)
                AND e.width_m > 0.6 AND e.wall_on_cut < 0.3
              GROUP BY site));

-- A place's category is known if most of its certain evidence says so. A label outside the domain counts as known too,
-- so that INFER refuses it and names the nearest.
DROP TABLE IF EXISTS temp.known_category;
CREATE TEMP TABLE known_category (id INTEGER PRIMARY KEY, category TEXT, votes REAL);
INSERT INTO known_category
SELECT site, category, max(votes)
FROM (SELECT site, category, sum(coalesce(area_m2, 1e6)) + iif(likelihood < 1, 1e9, 0) AS votes
      FROM (SELECT place_id AS site, region_id, category, likelihood FROM category_evidence
            WHERE map_id IN map_in_hand AND place_id IS NOT NULL
              AND iif(category IN (SELECT label FROM rs_domain WHERE name = 'place_use'),
                      likelihood = 1, source = 'label')
--train     UNION ALL
--train     SELECT site, region_id, category, likelihood FROM category_evidence JOIN frontier USING (region_id)
--train     WHERE likelihood = 1
           ) LEFT JOIN region ON id = region_id
      GROUP BY 1, 2)
GROUP BY site;

INSERT INTO place_category
SELECT id, map_id, place_id, category, x, y
FROM (SELECT id, map_id, id AS place_id, x, y FROM map_in_hand JOIN inferred_place USING (map_id)
      WHERE type <> 'outside'
      UNION ALL SELECT site, map_id, place_id, far_x, far_y FROM placeholder)
LEFT JOIN known_category USING (id);

INSERT INTO category_site
SELECT p.id, p.map_id, p.type, max(p.area_m2, 0.1), total(frontier_m) / (total(frontier_m + wall_m) + 0.01)
FROM map_in_hand JOIN inferred_place p USING (map_id)
LEFT JOIN primitive part ON part.place_id = p.id LEFT JOIN region r ON r.id = part.id
WHERE p.type <> 'outside' GROUP BY p.id
UNION ALL
SELECT site, map_id, iif(is_behind_door, 'behind a door', 'further on'), NULL, NULL FROM placeholder;

WITH way AS MATERIALIZED (
  SELECT place1 AS a, place2 AS b, map_id, x, y FROM map_in_hand JOIN connector USING (map_id)
  WHERE place1 <> place2 AND place1 IN (SELECT id FROM category_site) AND place2 IN (SELECT id FROM category_site)
  UNION ALL SELECT place_id, site, map_id, x - dx, y - dy FROM placeholder WHERE is_behind_door)
INSERT INTO category_link
SELECT hub, row_number() OVER (PARTITION BY hub ORDER BY atan2(y - middle_y, x - middle_x), site), site, map_id
FROM (SELECT hub, site, map_id, avg(x) AS x, avg(y) AS y,
             avg(avg(x)) OVER (PARTITION BY hub) AS middle_x, avg(avg(y)) OVER (PARTITION BY hub) AS middle_y
      FROM (SELECT a AS hub, b AS site, map_id, x, y FROM way UNION ALL SELECT b, a, map_id, x, y FROM way)
      GROUP BY hub, site);

-- The labels are what is to be learned, so they must not be evidence as well.
--train DELETE FROM category_evidence WHERE likelihood = 1;
--train LEARN category_structure WHERE place_category.map_id IN map_in_hand;
--train LEARN categories WHERE place_category.map_id IN map_in_hand WITH (prior_variance = 1, iterations = 150);
INFER categories WHERE place_category.map_id IN map_in_hand;

-- The structure alone judges the places' inferred categories, as if they were known. Then they are inferred once more,
-- since each INFER replaces the results of the last.
REPLACE INTO place_category
SELECT id, map_id, place_id, category, x, y FROM inferred_place_category WHERE map_id IN map_in_hand AND id > 0;
INFER category_structure WHERE place_category.map_id IN map_in_hand;
REPLACE INTO map_novelty
SELECT map_id, -log_z / count(*) / ln((SELECT count(*) FROM rs_domain WHERE name = 'place_use'))
FROM map_in_hand JOIN place_category USING (map_id), rs_run
WHERE id > 0 AND model = 'category_structure' GROUP BY map_id;
REPLACE INTO place_category
SELECT id, map_id, place_id, k.category, x, y FROM place_category LEFT JOIN known_category k USING (id)
WHERE map_id IN map_in_hand;
INFER categories WHERE place_category.map_id IN map_in_hand;
DELETE FROM inferred_place_category WHERE id NOT IN (SELECT id FROM place_category);
DELETE FROM belief_place_category_category WHERE id NOT IN (SELECT id FROM place_category);
