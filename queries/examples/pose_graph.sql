-- A pose graph with switched loop closures. The robot drives round a square of 2 m. One closure is true; the other
-- claims that two opposite corners are the same place, and is switched off.
-- Run it with: rsmap sql :memory: queries/examples/pose_graph.sql

CREATE TABLE pose (id INTEGER PRIMARY KEY, x REAL, y REAL, theta REAL);
INSERT INTO pose VALUES (0, 0, 0, 0);  -- known, so it anchors the rest
INSERT INTO pose (id) VALUES (1), (2), (3), (4);

-- Pose b as seen from pose a. Odometry is known to be valid.
CREATE TABLE edge (id INTEGER PRIMARY KEY, a INTEGER, b INTEGER, dx REAL, dy REAL, dtheta REAL, valid INTEGER);
INSERT INTO edge VALUES
  (1, 0, 1, 2.04, 0.02, 1.60, 1),
  (2, 1, 2, 1.95, -0.03, 1.58, 1),
  (3, 2, 3, 2.06, 0.04, 1.59, 1),
  (4, 3, 4, 1.98, 0.01, 1.60, 1),
  (5, 4, 0, 0, 0, 0, NULL),
  (6, 3, 1, 0, 0, 0, NULL);

-- Without START, poses begin where the odometry puts them.
CREATE VARIABLE pose.x REAL;
CREATE VARIABLE pose.y REAL;
CREATE VARIABLE pose.theta REAL;
CREATE VARIABLE edge.valid BOOLEAN;

-- A valid edge pays for its error, and an invalid one pays a flat price.
CREATE TEMPLATE measured WEIGHT -0.5 USING gaussian AS
  SELECT CASE WHEN e.valid THEN
           pow((cos(a.theta) * (b.x - a.x) + sin(a.theta) * (b.y - a.y) - e.dx) / 0.05, 2)
           + pow((cos(a.theta) * (b.y - a.y) - sin(a.theta) * (b.x - a.x) - e.dy) / 0.05, 2)
           + pow(atan2(sin(b.theta - a.theta - e.dtheta), cos(b.theta - a.theta - e.dtheta)) / 0.03, 2)
         ELSE 25 END
  FROM edge e JOIN pose a ON a.id = e.a JOIN pose b ON b.id = e.b;

CREATE MODEL trajectory AS (measured);
INFER trajectory;
SELECT id, x, y, theta, x_sd, y_sd, theta_sd FROM inferred_pose;
SELECT id, valid, valid_p FROM inferred_edge WHERE id > 4;
