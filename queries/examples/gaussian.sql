-- The gaussian backend: widths of gaps in a wall, some of which are doors.
-- Run it with: rsmap sql :memory: queries/examples/gaussian.sql

CREATE TABLE gap (id INTEGER PRIMARY KEY, wall INTEGER, measured_m REAL, width_m REAL, is_door INTEGER);
INSERT INTO gap (id, wall, measured_m) VALUES (1, 1, 0.84), (2, 1, 0.97), (3, 1, 0.90), (4, 2, 1.16), (5, 3, 2.40);

CREATE VARIABLE gap.width_m REAL START measured_m;
CREATE VARIABLE gap.is_door BOOLEAN;

-- The sensor is good to 5 cm.
CREATE TEMPLATE measured WEIGHT -0.5 AS
  SELECT pow((g.width_m - g.measured_m) / 0.05, 2) FROM gap g;

-- A door is about 0.9 m wide, and any other gap could be anything. Each branch is the logarithm of a normal density.
CREATE TEMPLATE usual_width WEIGHT 1 USING gaussian AS
  SELECT CASE WHEN g.is_door THEN -pow((g.width_m - 0.9) / 0.1, 2) / 2 - ln(0.1)
              ELSE -pow((g.width_m - 1.5) / 1.0, 2) / 2 END
  FROM gap g;

-- Gaps along one wall are alike.
CREATE TEMPLATE alike WEIGHT -200 USING gaussian AS
  SELECT variance(g.width_m) FROM gap g GROUP BY g.wall;

CREATE MODEL widths AS (measured, usual_width, alike);
INFER widths;
SELECT id, measured_m, width_m, width_m_sd, is_door, is_door_p FROM inferred_gap;
