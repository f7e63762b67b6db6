-- Matches other robots' landmarks with a map's own, and finds where their frames lie in it.
-- Any two matches propose a pose. The one that most other matches agree with is refined, and kept if it is convincing.

--map 82 id IN (SELECT map_id FROM shared_landmark)

DELETE FROM landmark_match WHERE map_id IN map_in_hand;
DELETE FROM map_registration WHERE map_id IN map_in_hand;

-- What was seen in a kitchen is not looked for in a corridor.
INSERT INTO landmark_match (shared_id, landmark_id, map_id, rank, similarity, turn)
WITH likeness AS MATERIALIZED (
  SELECT s.id AS shared_id, l.id AS landmark_id, spatiogram_match(l.spatiogram, s.spatiogram) AS similarity
  FROM map_in_hand JOIN shared_landmark s USING (map_id) JOIN terrain_landmark l USING (map_id)
  WHERE (s.category = l.category) IS NOT FALSE)
SELECT shared_id, landmark_id, l.map_id, rank, similarity, spatiogram_turn(l.spatiogram, s.spatiogram)
FROM (SELECT *, row_number() OVER (PARTITION BY shared_id ORDER BY similarity DESC, landmark_id) AS rank
      FROM likeness WHERE similarity > 0.4)
JOIN shared_landmark s ON s.id = shared_id JOIN terrain_landmark l ON l.id = landmark_id WHERE rank <= 4;

-- u, v and w are in the other robot's frame. `reach_m` is how far apart two views may put one landmark's middle.
DROP TABLE IF EXISTS temp.pairing;
CREATE TEMP TABLE pairing AS
  SELECT m.map_id, robot, shared_id, landmark_id, s.x AS u, s.y AS v, s.z AS w, l.x, l.y, l.z, similarity,
         0.2 + l.width_m / 3 AS reach_m,
         row_number() OVER (PARTITION BY m.map_id, robot ORDER BY rank, similarity DESC, shared_id) AS merit
  FROM map_in_hand JOIN landmark_match m USING (map_id)
  JOIN shared_landmark s ON s.id = shared_id JOIN terrain_landmark l ON l.id = landmark_id;

DROP TABLE IF EXISTS temp.proposal;
CREATE TEMP TABLE proposal (id INTEGER PRIMARY KEY, map_id, robot, x, y, yaw);
INSERT INTO proposal (map_id, robot, x, y, yaw)
SELECT map_id, robot, x - u * cos(yaw) + v * sin(yaw), y - u * sin(yaw) - v * cos(yaw), yaw
FROM (SELECT map_id, robot, (a.u + b.u) / 2 AS u, (a.v + b.v) / 2 AS v, (a.x + b.x) / 2 AS x, (a.y + b.y) / 2 AS y,
             atan2(b.y - a.y, b.x - a.x) - atan2(b.v - a.v, b.u - a.u) AS yaw
      FROM pairing a JOIN pairing b USING (map_id, robot)
      WHERE a.merit < b.merit AND b.merit <= 120 AND a.shared_id <> b.shared_id AND a.landmark_id <> b.landmark_id
        AND abs(sqrt(pow(b.x - a.x, 2) + pow(b.y - a.y, 2)) - sqrt(pow(b.u - a.u, 2) + pow(b.v - a.v, 2)))
            < (a.reach_m + b.reach_m) / 2);

-- A match supports a pose if that brings its two landmarks together, and they are still alike when turned by it.
DROP VIEW IF EXISTS temp.support;
CREATE TEMP VIEW support AS
  SELECT proposal_id, n.map_id, n.robot, shared_id, landmark_id, u, v, w, n.x, n.y, n.z, miss_m2,
         spatiogram_match(l.spatiogram, s.spatiogram, yaw) AS likeness
  FROM (SELECT p.id AS proposal_id, yaw, m.*,
               pow(p.x + u * cos(yaw) - v * sin(yaw) - m.x, 2)
               + pow(p.y + u * sin(yaw) + v * cos(yaw) - m.y, 2) AS miss_m2
        FROM proposal p JOIN pairing m USING (map_id, robot)) n
  CROSS JOIN shared_landmark s ON s.id = shared_id CROSS JOIN terrain_landmark l ON l.id = landmark_id
  WHERE miss_m2 < reach_m * reach_m AND likeness > 0.8 * similarity;

DROP TABLE IF EXISTS temp.vote;
CREATE TEMP TABLE vote AS
  SELECT p.*, score FROM proposal p JOIN (SELECT proposal_id, sum(likeness) AS score FROM support GROUP BY 1)
  ON proposal_id = id;
DELETE FROM proposal WHERE id NOT IN (SELECT id FROM (SELECT id, max(score) FROM vote GROUP BY map_id, robot));

-- Least squares, in which the better matches count for more: they were seen more nearly alike.
DROP VIEW IF EXISTS temp.fitted_pose;
CREATE TEMP VIEW fitted_pose AS
  SELECT proposal_id, x0 - u0 * cos(yaw) + v0 * sin(yaw) AS x, y0 - u0 * sin(yaw) - v0 * cos(yaw) AS y, yaw
  FROM (SELECT proposal_id, u0, v0, x0, y0, atan2(sum(k * ((u - u0) * (y - y0) - (v - v0) * (x - x0))),
                                                  sum(k * ((u - u0) * (x - x0) + (v - v0) * (y - y0)))) AS yaw
        FROM (SELECT *, sum(k * u) OVER one / sum(k) OVER one AS u0, sum(k * v) OVER one / sum(k) OVER one AS v0,
                        sum(k * x) OVER one / sum(k) OVER one AS x0, sum(k * y) OVER one / sum(k) OVER one AS y0
              FROM (SELECT *, 1 / (1.1 - likeness) AS k FROM support) WINDOW one AS (PARTITION BY proposal_id))
        GROUP BY proposal_id HAVING count(*) > 1);
UPDATE proposal SET (x, y, yaw) = (f.x, f.y, f.yaw) FROM fitted_pose f WHERE proposal_id = id;
UPDATE proposal SET (x, y, yaw) = (f.x, f.y, f.yaw) FROM fitted_pose f WHERE proposal_id = id;

-- Three landmarks must agree, and most of those that the pose puts on ground that this robot has seen.
-- No other pose may do nearly as well, as one would in a row of like desks.
DROP TABLE IF EXISTS temp.placed;
CREATE TEMP TABLE placed (id INTEGER PRIMARY KEY, proposal_id, map_id, x, y);
INSERT INTO placed
SELECT s.id, p.id, map_id, p.x + s.x * cos(yaw) - s.y * sin(yaw), p.y + s.x * sin(yaw) + s.y * cos(yaw)
FROM proposal p JOIN shared_landmark s USING (map_id, robot);
DELETE FROM proposal WHERE id NOT IN (
  SELECT p.id FROM proposal p JOIN vote best USING (id)
  JOIN (SELECT proposal_id AS id, count(DISTINCT landmark_id) AS agreeing FROM support GROUP BY 1) USING (id)
  WHERE agreeing >= 3
    AND 2 * agreeing > (
      SELECT count(*)
      FROM nearest_neighbours((SELECT points(id, x, y, 1e4 * map_id) FROM cloud_segment WHERE map_id IN map_in_hand), 1,
                              (SELECT points(id, x, y, 1e4 * map_id) FROM placed))
      CROSS JOIN placed ON placed.id = a WHERE proposal_id = p.id AND distance < 0.7)
    AND NOT EXISTS (
      SELECT 1 FROM vote rival,
                    (SELECT avg(u) AS u, avg(v) AS v FROM pairing m WHERE (m.map_id, m.robot) = (p.map_id, p.robot))
      WHERE (rival.map_id, rival.robot) = (p.map_id, p.robot) AND rival.score > 0.8 * best.score
        AND (cos(rival.yaw - p.yaw) < 0.95
             OR pow(rival.x - p.x + u * (cos(rival.yaw) - cos(p.yaw)) - v * (sin(rival.yaw) - sin(p.yaw)), 2)
              + pow(rival.y - p.y + u * (sin(rival.yaw) - sin(p.yaw)) + v * (cos(rival.yaw) - cos(p.yaw)), 2) > 1.5)));

INSERT INTO map_registration (map_id, robot, x, y, z, yaw, landmarks, residual_m)
SELECT p.map_id, p.robot, p.x, p.y, avg(z - w), yaw, count(*), sqrt(avg(miss_m2))
FROM proposal p JOIN support ON proposal_id = p.id GROUP BY p.id;
INSERT OR IGNORE INTO map_registration (map_id, robot)
SELECT DISTINCT map_id, robot FROM map_in_hand JOIN shared_landmark USING (map_id);
UPDATE landmark_match SET confirmed = 1 WHERE (shared_id, landmark_id) IN (SELECT shared_id, landmark_id FROM support);
