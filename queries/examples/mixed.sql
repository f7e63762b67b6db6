-- Five backends in one network, and the same answer worked out in plain SQL.
-- Is this place a hallway? That depends on how many of its wall segments are doors, which depends on their widths.
--   rsmap sql :memory: queries/examples/mixed.sql

CREATE TABLE place (id INTEGER PRIMARY KEY, hallway INTEGER);
CREATE TABLE segment (id INTEGER PRIMARY KEY, door INTEGER, measured_m REAL, width_m REAL);
CREATE TABLE lamp (id INTEGER PRIMARY KEY, lit INTEGER);
INSERT INTO place VALUES (1, NULL), (2, NULL), (3, NULL);
INSERT INTO segment VALUES (1, NULL, 0.95, NULL), (2, NULL, 1.2, NULL), (3, NULL, 0.7, NULL);
INSERT INTO lamp VALUES (1, NULL), (2, NULL);
CREATE VARIABLE place.hallway BOOLEAN;
CREATE VARIABLE segment.door BOOLEAN;
CREATE VARIABLE segment.width_m REAL START measured_m;
CREATE VARIABLE lamp.lit BOOLEAN;

-- A measurement is good to 0.1 m. Doors are 0.9 +- 0.1 m wide, and other segments 1.5 +- 0.5 m.
CREATE TEMPLATE widths WEIGHT -0.5 USING gaussian AS
  SELECT pow((s.width_m - s.measured_m) / 0.1, 2),
         pow((s.width_m - iif(s.door, 0.9, 1.5)) / iif(s.door, 0.1, 0.5), 2) + 2 * ln(iif(s.door, 0.1, 0.5))
  FROM segment s;
-- A hallway has about three doors, and a room about one.
CREATE TEMPLATE doors WEIGHT -1 USING fft AS
  SELECT abs(sum(s.door) - iif(p.hallway, 3, 1)) FROM place p, segment s WHERE p.id = 1 GROUP BY p.id;
-- The three places meet, and no two of them are both hallways.
CREATE TEMPLATE apart HARD USING junction_tree AS
  SELECT NOT (a.hallway AND b.hallway) FROM place a JOIN place b ON a.id < b.id;
-- The first lamp is in the third place, and hallways are usually lit.
CREATE TEMPLATE lighting WEIGHT 1.2 USING exact AS
  SELECT p.hallway = l.lit FROM place p, lamp l WHERE p.id = 3 AND l.id = 1;
-- The lamps share a switch, and the second looks lit.
CREATE TEMPLATE wiring WEIGHT 0.8 USING gibbs AS
  SELECT (a.lit = b.lit) + b.lit FROM lamp a JOIN lamp b ON a.id < b.id;

CREATE MODEL corner AS (widths, doors, apart, lighting, wiring);
INFER corner;

-- The reference lists every world of the discrete variables. A width integrates out to a normal density.
WITH bit(v) AS (VALUES (0), (1)),
  fit(id, door, density) AS (
    SELECT id, v, exp(-pow(measured_m - iif(v, 0.9, 1.5), 2) / (2 * iif(v, 0.02, 0.26))) / sqrt(iif(v, 0.02, 0.26))
    FROM segment, bit),
  world(first, second, third, mass) AS (
    SELECT p1.v, p2.v, p3.v, s1.density * s2.density * s3.density
      * exp(-abs(s1.door + s2.door + s3.door - iif(p1.v, 3, 1)) + 1.2 * (p3.v = l1.v) + 0.8 * ((l1.v = l2.v) + l2.v))
    FROM bit p1, bit p2, bit p3, bit l1, bit l2, fit s1, fit s2, fit s3
    WHERE s1.id = 1 AND s2.id = 2 AND s3.id = 3 AND p1.v + p2.v + p3.v <= 1)
SELECT id AS place, p AS hallway,
       (SELECT sum(mass * CASE id WHEN 1 THEN first WHEN 2 THEN second ELSE third END) / sum(mass) FROM world) AS reference
FROM belief_place_hallway WHERE label = 1;
