-- The particles backend: a robot drives along a corridor, and measures only how far it is from a beacon at 0.
-- Each range fits two places, and so does the whole path, since the odometry is blind to direction too.
-- Run it with: rsmap sql :memory: queries/examples/particles.sql

CREATE TABLE stop (id INTEGER PRIMARY KEY, range_m REAL, driven_m REAL, x REAL);
INSERT INTO stop (id, range_m, driven_m) VALUES (1, 5.1, NULL), (2, 3.9, 1.0), (3, 3.0, 1.0), (4, 2.1, 1.0);

CREATE VARIABLE stop.x REAL;

CREATE TEMPLATE ranged WEIGHT -0.5 USING particles AS
  SELECT pow((abs(s.x) - s.range_m) / 0.3, 2) FROM stop s;

CREATE TEMPLATE driven WEIGHT -0.5 USING particles (particles = 200) AS
  SELECT pow((abs(b.x - a.x) - b.driven_m) / 0.2, 2) FROM stop a JOIN stop b ON b.id = a.id + 1;

-- A vague idea of where it set out makes one side about three times as likely as the other.
CREATE TEMPLATE set_out WEIGHT -0.5 AS
  SELECT pow((s.x - 4) / 6, 2) FROM stop s WHERE s.id = 1;

CREATE MODEL path AS (ranged, driven, set_out);

-- The mean lies between the two modes, where the robot certainly is not; the wide deviation gives that away.
INFER path;
SELECT id, x, x_sd FROM inferred_stop;

INFER path MAP;
SELECT id, x FROM inferred_stop;
