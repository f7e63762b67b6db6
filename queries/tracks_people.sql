-- People in laser scans: from the clusters of each scan to sightings, which tracks.sql then links.
-- schema/tracks.sql explains the columns. `rsmap train` runs this file with the lines that begin "--train" switched on.

CREATE OR REPLACE DOMAIN cluster_type AS ('other', 'person');
CREATE OR REPLACE VARIABLE scan_cluster.type IN cluster_type;

-- Each cluster with its nearest neighbour in the same scan, if that is within a stride. It holds the latest run only.
DROP TABLE IF EXISTS people_pair;
CREATE TABLE people_pair (a INTEGER PRIMARY KEY, b INTEGER, apart_m REAL);

CREATE OR REPLACE TEMPLATE leg_shape AS
  SELECT type, echoes, range_m, width_m, depth_m, spread_m, off_line_m, off_circle_m, radius_m, bulge_m, roughness_m,
         bulge_m / width_m AS roundness, depth_m / width_m AS slant, off_line_m / (off_circle_m + 0.002) AS curved,
         least_step_m, most_step_m, clearance_m, near_m, around_m, shift_m,
         gone_soon, stays_soon, gone_later, stays_later, gone_later - lost_later AS passed_later, rides
  FROM scan_cluster;

-- Legs come in twos of one thickness.
CREATE OR REPLACE TEMPLATE leg_pair SYMMETRIC AS
  SELECT a.type, b.type, apart_m, abs(a.width_m - b.width_m) AS unequal_m, max(a.width_m, b.width_m) AS wider_m,
         abs(a.shift_m - b.shift_m) AS stride_m
  FROM people_pair p JOIN scan_cluster a ON a.id = p.a JOIN scan_cluster b ON b.id = p.b;

-- A leg stays a leg.
CREATE OR REPLACE TEMPLATE leg_before SYMMETRIC AS
  SELECT a.type, b.type, a.shift_m, abs(a.width_m - b.width_m) AS unequal_m
  FROM scan_cluster a JOIN scan_cluster b ON b.id = a.previous_id;

CREATE OR REPLACE MODEL legs AS (leg_shape, leg_pair, leg_before);

-- The clusters that were found to be legs, each with the first leg of its person.
DROP TABLE IF EXISTS temp.people_leg;
CREATE TEMP TABLE people_leg (
  id INTEGER PRIMARY KEY, map_id, time_ns, sensor, x, y, width_m, p, gone, first_id INTEGER);
CREATE INDEX temp.people_leg_by_scan ON people_leg (map_id, time_ns);

--map 65 EXISTS (SELECT 1 FROM scan_cluster WHERE map_id = map.id)
--simulate walkers --count 180
INSERT INTO people_pair
SELECT a.id, b.id, min(sqrt(pow(pa.x - pb.x, 2) + pow(pa.y - pb.y, 2))) AS apart_m
FROM scan_cluster a CROSS JOIN primitive pa ON pa.id = a.id
CROSS JOIN scan_cluster b ON (b.map_id, b.time_ns, b.sensor) = (a.map_id, a.time_ns, a.sensor) AND b.id <> a.id
CROSS JOIN primitive pb ON pb.id = b.id
WHERE a.map_id IN map_in_hand AND abs(a.range_m - b.range_m) < 0.8 GROUP BY a.id HAVING apart_m < 0.8;
DELETE FROM people_pair WHERE a > b AND a = (SELECT o.b FROM people_pair o WHERE o.a = people_pair.b);

--train UPDATE scan_cluster SET type = a.type FROM annotation a WHERE primitive_id = id;
-- Training on your own scans adds to the shipped weights.
--train LEARN legs WITH (method = 'boosting', warm = 1, bins = 32, learning_rate = 0.3, iterations = 60, sweeps = 15);
INFER legs WHERE map_id IN (SELECT m.map_id FROM map_in_hand m) WITH (method = 'bp', beliefs = 'best', tolerance = 0.01);

INSERT INTO people_leg
SELECT id, c.map_id, time_ns, sensor, x, y, width_m, type_p, gone_later, id
FROM inferred_scan_cluster c JOIN primitive USING (id) WHERE c.map_id IN map_in_hand AND type = 'person';

-- Two legs that are each other's nearest make a person. So does a leg alone: it may hide the other.
WITH nearest AS MATERIALIZED (
  SELECT a.id, b.id AS other, min(pow(a.x - b.x, 2) + pow(a.y - b.y, 2)) AS square
  FROM people_leg a JOIN people_leg b USING (map_id, time_ns, sensor) WHERE a.id <> b.id
  GROUP BY a.id HAVING square < 0.8 * 0.8)
UPDATE people_leg SET first_id = b.id FROM nearest a JOIN nearest b ON b.id = a.other AND b.other = a.id
WHERE people_leg.id = a.id AND b.id < a.id;

DELETE FROM sighting_part WHERE primitive_id IN (SELECT id FROM scan_cluster WHERE map_id IN map_in_hand);
DELETE FROM sighting WHERE map_id IN map_in_hand AND source_id IN (SELECT id FROM scan_cluster);
INSERT INTO sighting (map_id, time_ns, sensor, x, y, type, guesses, seen_through, source_id)
SELECT map_id, time_ns, sensor, avg(x), avg(y), 'person',
       json_object('person', round(avg(p), 3), 'clutter', round(1 - avg(p), 3)), avg(gone), first_id
FROM people_leg GROUP BY first_id;
INSERT INTO sighting_part
SELECT l.id, s.id FROM sighting s JOIN people_leg l ON l.first_id = s.source_id AND l.map_id = s.map_id;
