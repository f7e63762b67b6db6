-- Tracking: from timed sightings to tracks, with their types and whether they move. schema/tracks.sql explains the
-- columns. It reads only `sighting` and `mobility`, so it serves any source of sightings.
--
--   1. Each sighting starts as a piece of a track. In each round, a CRF links the ends of pieces to the starts of later
--      ones, and the sure links join them. So a crossing is decided only when both sides show their velocities, and
--      an occlusion is bridged after all nearer choices are settled. A piece without a link is born, or dies.
--   2. `track_types` weighs what each track looked like against how it moved.
--
-- `rsmap train` runs this file with the lines that begin "--train" switched on.

-- Working tables, which hold the latest run only. `t` is seconds from the map's first sighting.
DROP TABLE IF EXISTS tracking_map;
CREATE TABLE tracking_map (map_id INTEGER PRIMARY KEY, start_ns INTEGER, interval_s REAL);
DROP TABLE IF EXISTS tracking_frame;
CREATE TABLE tracking_frame (id INTEGER PRIMARY KEY, map_id INTEGER, time_ns INTEGER, t REAL);
CREATE INDEX tracking_frame_by_time ON tracking_frame (map_id, t);
DROP TABLE IF EXISTS tracking_member;
CREATE TABLE tracking_member (id INTEGER PRIMARY KEY, piece INTEGER, frame INTEGER, t REAL);
-- The sum of a piece's looks, each scaled to a length of 1.
DROP TABLE IF EXISTS tracking_look;
CREATE TABLE tracking_look (piece INTEGER, bin INTEGER, value REAL, PRIMARY KEY (piece, bin)) WITHOUT ROWID;

-- `next` and `previous` are link variables. A piece that names itself has no such neighbour.
DROP TABLE IF EXISTS tracking_piece;
CREATE TABLE tracking_piece (
  round INTEGER, id INTEGER, next INTEGER, previous INTEGER, map_id INTEGER, sightings, first_t, last_t,
  PRIMARY KEY (round, id)) WITHOUT ROWID;

-- The start (way = -1) and the end (way = 1) of each piece, from a line fitted to the sightings near it.
DROP TABLE IF EXISTS tracking_end;
CREATE TABLE tracking_end (
  round INTEGER, piece INTEGER, way INTEGER, sighting_id INTEGER, t, x, y, vx, vy, jitter_m, trust,
  length_m, width_m, height_m, seen_through, look_norm,
  PRIMARY KEY (round, piece, way)) WITHOUT ROWID;

-- A link that might be made. `miss_m` is by how much the two pieces' motion fails to close the gap.
DROP TABLE IF EXISTS tracking_link;
CREATE TABLE tracking_link (
  round INTEGER, earlier INTEGER, later INTEGER, same INTEGER, map_id INTEGER, miss_m, usual_m, unlike, usual_unlike,
  PRIMARY KEY (round, earlier, later)) WITHOUT ROWID;
CREATE INDEX tracking_link_by_later ON tracking_link (round, later);

CREATE OR REPLACE VARIABLE tracking_link.same BOOLEAN;
CREATE OR REPLACE VARIABLE tracking_piece.next IN (
  SELECT tracking_piece.id UNION ALL
  SELECT later FROM tracking_link l WHERE l.round = tracking_piece.round AND earlier = tracking_piece.id);
CREATE OR REPLACE VARIABLE tracking_piece.previous IN (
  SELECT tracking_piece.id UNION ALL
  SELECT earlier FROM tracking_link l WHERE l.round = tracking_piece.round AND later = tracking_piece.id);

-- A link holds just if both of its pieces choose it, so links compete for pieces.
CREATE OR REPLACE TEMPLATE track_goes_on HARD AS
  SELECT l.same = (p.next = l.later) FROM tracking_link l JOIN tracking_piece p ON (p.round, p.id) = (l.round, l.earlier);
CREATE OR REPLACE TEMPLATE track_comes_from HARD AS
  SELECT l.same = (p.previous = l.earlier)
  FROM tracking_link l JOIN tracking_piece p ON (p.round, p.id) = (l.round, l.later);

-- The score of a link, against a death and a birth.
CREATE OR REPLACE TEMPLATE track_match AS
  SELECT l.same,
         -- motion
         ln(b.t - a.t) AS gap, ln((b.t - a.t) / interval_s) AS frames, ln(l.miss_m + 0.03) AS miss,
         ln((l.miss_m + 0.03) / l.usual_m) AS miss_by_usual,
         ln(1 + pow(l.miss_m / (0.1 + a.jitter_m + b.jitter_m + 0.5 * (b.t - a.t)), 2)) AS miss_by_doubt,
         ln(1 + pow(l.miss_m / (0.2 + 0.25 * max(a.length_m, b.length_m)), 2)) AS miss_by_length,
         ln(0.03 + sqrt(pow(sb.x - sa.x, 2) + pow(sb.y - sa.y, 2))) AS step,
         ln(0.3 + sqrt(pow(sb.x - sa.x, 2) + pow(sb.y - sa.y, 2)) / max(b.t - a.t, interval_s)) AS speed,
         iif(a.trust * b.trust, ln(0.3 + sqrt(pow(b.vx - a.vx, 2) + pow(b.vy - a.vy, 2))), NULL) AS swerve,
         ln(0.3 + sqrt(max(a.vx * a.vx + a.vy * a.vy, b.vx * b.vx + b.vy * b.vy))) AS faster,
         ln(min(pa.sightings, pb.sightings, 20)) AS shorter, ln(min(max(pa.sightings, pb.sightings), 20)) AS longer,
         min(a.seen_through, b.seen_through) AS both_left, abs(a.seen_through - b.seen_through) AS one_left,
         -- shape
         ln(0.1 + min(a.length_m, b.length_m)) AS size, abs(ln((a.length_m + 0.1) / (b.length_m + 0.1))) AS lengths,
         abs(ln((a.width_m + 0.1) / (b.width_m + 0.1))) AS widths,
         abs(ln((a.height_m + 0.1) / (b.height_m + 0.1))) AS heights, sa.type = sb.type AS same_type,
         -- appearance
         ln(l.unlike) AS looks, ln(l.unlike / l.usual_unlike) AS looks_by_usual
  FROM tracking_link l JOIN tracking_map m ON m.map_id = l.map_id
  JOIN tracking_piece pa ON (pa.round, pa.id) = (l.round, l.earlier)
  JOIN tracking_piece pb ON (pb.round, pb.id) = (l.round, l.later)
  JOIN tracking_end a ON (a.round, a.piece, a.way) = (l.round, l.earlier, 1) JOIN sighting sa ON sa.id = a.sighting_id
  JOIN tracking_end b ON (b.round, b.piece, b.way) = (l.round, l.later, -1) JOIN sighting sb ON sb.id = b.sighting_id;

-- Single sightings, and pieces with velocities, need different weights.
CREATE OR REPLACE MODEL track_steps AS (track_match, track_goes_on, track_comes_from);
CREATE OR REPLACE MODEL track_gaps AS (track_match, track_goes_on, track_comes_from);

-- A finished track. `reach_m` is the diagonal of the box round its sightings.
DROP TABLE IF EXISTS tracking_thing;
CREATE TABLE tracking_thing (
  id INTEGER PRIMARY KEY, type TEXT, moves INTEGER, sightings, duration_s, reach_m, travel_m, jitter_m, length_m,
  growth_m, seen_through);
-- Its candidate types: how likely it looked to be one, and how likely one is to stand still for so long.
DROP TABLE IF EXISTS tracking_guess;
CREATE TABLE tracking_guess (thing INTEGER, type TEXT, p, still_p, top_speed, PRIMARY KEY (thing, type)) WITHOUT ROWID;

CREATE OR REPLACE VARIABLE tracking_thing.moves BOOLEAN;
CREATE OR REPLACE VARIABLE tracking_thing.type IN (SELECT g.type FROM tracking_guess g WHERE thing = tracking_thing.id);

-- The middle of a still thing wanders too, as more or less of it is seen.
CREATE OR REPLACE TEMPLATE track_motion AS
  SELECT moves, ln(sightings) AS seen, ln(duration_s + 0.1) AS duration, ln(reach_m + 0.05) AS reach,
         ln((reach_m + 0.05) / (duration_s + 0.1)) AS speed, travel_m / (reach_m + 0.05) AS straightness,
         ln((reach_m + 0.05) / (jitter_m + 0.05)) AS reach_by_jitter, ln(length_m + 0.1) AS size,
         ln((reach_m + 0.05) / (length_m + 0.1)) AS reach_by_length,
         ln((reach_m + 0.05) / (growth_m + 0.1)) AS reach_by_growth, seen_through
  FROM tracking_thing;

-- Types say what can move, and so motion tells of the type.
CREATE OR REPLACE TEMPLATE track_mobility WEIGHT 1 AS
  SELECT ln(g.p), ln(iif(t.moves, 1 - g.still_p, g.still_p)),
         iif(t.moves, -6 * ln(max(1, coalesce(t.travel_m / (t.duration_s + 0.1) / g.top_speed, 1))), 0)
  FROM tracking_thing t JOIN tracking_guess g ON g.thing = t.id WHERE t.type = g.type;

CREATE OR REPLACE MODEL track_types AS (track_motion, track_mobility);

-- A row in `tracking_round` joins the pieces in `tracking_join`, and lists the links that span up to `frames` frames.
DROP TABLE IF EXISTS temp.tracking_join;
CREATE TEMP TABLE tracking_join (earlier INTEGER, later INTEGER);
DROP TABLE IF EXISTS temp.tracking_heir;
CREATE TEMP TABLE tracking_heir (old INTEGER PRIMARY KEY, piece INTEGER);
DROP TABLE IF EXISTS temp.tracking_probe;
CREATE TEMP TABLE tracking_probe (id INTEGER PRIMARY KEY, piece INTEGER, frame INTEGER, x, y);
DROP TABLE IF EXISTS temp.tracking_round;
CREATE TEMP TABLE tracking_round (round INTEGER, frames);
CREATE TEMP TRIGGER tracking_begin_round AFTER INSERT ON tracking_round BEGIN
  DELETE FROM tracking_heir;
  INSERT INTO tracking_heir
  SELECT node, component FROM connected_components((SELECT graph(earlier, later) FROM tracking_join))
  WHERE node <> component;
  DELETE FROM tracking_join;
  UPDATE tracking_member SET piece = h.piece FROM tracking_heir h WHERE h.old = tracking_member.piece;
  INSERT INTO tracking_look
  SELECT h.piece, bin, total(value) FROM tracking_heir h CROSS JOIN tracking_look l ON l.piece = h.old GROUP BY 1, 2
  ON CONFLICT DO UPDATE SET value = value + excluded.value;
  DELETE FROM tracking_look WHERE piece IN (SELECT h.old FROM tracking_heir h);

  INSERT INTO tracking_piece (round, id, map_id, sightings, first_t, last_t)
  SELECT new.round, piece, map_id, count(*), min(t), max(t) FROM tracking_member JOIN sighting USING (id) GROUP BY piece;

  -- Sightings count less, the farther they are from the end. `trust` is 0 where one sighting gives no velocity.
  INSERT INTO tracking_end
  SELECT new.round, piece, way, id, t, x - vx * dt, y - vy * dt, vx, vy,
         sqrt(max(0, spread - (vx * vx + vy * vy) * var_t)), var_t * weight, length_m, width_m, height_m, seen_through,
         (SELECT sqrt(sum(value * value)) FROM tracking_look l WHERE l.piece = fit.piece)
  FROM (SELECT *, (xt - (x - x0) * dt) / (var_t + 1e-9) AS vx, (yt - (y - y0) * dt) / (var_t + 1e-9) AS vy,
               rr - pow(x - x0, 2) - pow(y - y0, 2) AS spread
        FROM (SELECT piece, way, id, t, max(w), x0, y0, sum(w) AS weight, sum(w * dt) / sum(w) AS dt,
                     x0 + sum(w * dx) / sum(w) AS x, y0 + sum(w * dy) / sum(w) AS y,
                     sum(w * dt * dt) / sum(w) - pow(sum(w * dt) / sum(w), 2) AS var_t,
                     sum(w * dx * dt) / sum(w) AS xt, sum(w * dy * dt) / sum(w) AS yt,
                     sum(w * (dx * dx + dy * dy)) / sum(w) AS rr, avg(length_m) AS length_m, avg(width_m) AS width_m,
                     avg(height_m) AS height_m, avg(seen_through) AS seen_through
              FROM (SELECT *, exp(-abs(dt) / max(0.35, interval_s)) AS w
                    FROM (SELECT m.piece, way, m.id, m.t, m.t - iif(way = 1, last_t, first_t) AS dt, interval_s,
                                 origin.x AS x0, origin.y AS y0, s.x - origin.x AS dx, s.y - origin.y AS dy,
                                 s.length_m, s.width_m, s.height_m, s.seen_through
                          FROM tracking_member m CROSS JOIN tracking_piece p ON (p.round, p.id) = (new.round, m.piece)
                          CROSS JOIN tracking_map USING (map_id) CROSS JOIN (SELECT -1 AS way UNION ALL SELECT 1)
                          CROSS JOIN sighting s ON s.id = m.id CROSS JOIN sighting origin ON origin.id = m.piece
                          WHERE abs(m.t - iif(way = 1, last_t, first_t)) < 4.5 * max(0.35, interval_s)))
              GROUP BY piece, way)) fit;

  -- Each end looks for starts in the frames ahead, where its velocity takes it. Frames lie far apart on a third axis.
  DELETE FROM tracking_probe;
  INSERT INTO tracking_probe (piece, frame, x, y)
  SELECT piece, f.id, x + vx * (f.t - e.t), y + vy * (f.t - e.t)
  FROM tracking_end e CROSS JOIN tracking_piece p ON (p.round, p.id) = (e.round, e.piece)
  CROSS JOIN tracking_map m ON m.map_id = p.map_id
  CROSS JOIN tracking_frame f ON f.map_id = p.map_id AND f.t > e.t AND f.t < e.t + (new.frames + 0.5) * interval_s
  WHERE e.round = new.round AND way = 1 AND new.frames > 0;

  INSERT INTO tracking_link (round, earlier, later, map_id, miss_m, unlike)
  SELECT new.round, earlier, later, map_id, miss_m,
         (SELECT max(1e-4, 1 - sum(la.value * lb.value) / look_norms)
          FROM tracking_look la CROSS JOIN tracking_look lb ON (lb.piece, lb.bin) = (later, la.bin)
          WHERE la.piece = earlier)
  FROM (SELECT *, row_number() OVER (PARTITION BY earlier ORDER BY miss_m / (0.3 + gap_s) + gap_s, later) AS choice
        FROM (SELECT a.piece AS earlier, b.piece AS later, map_id, b.t - a.t AS gap_s,
                     a.look_norm * b.look_norm AS look_norms,
                     sqrt(pow(b.x - a.x - (b.t - a.t) * (a.vx * a.trust + b.vx * b.trust) / (a.trust + b.trust + 1e-9), 2)
                        + pow(b.y - a.y - (b.t - a.t) * (a.vy * a.trust + b.vy * b.trust) / (a.trust + b.trust + 1e-9), 2))
                       AS miss_m
              FROM nearest_neighbours(
                (SELECT points(e.piece, x, y, frame * 1e4) FROM tracking_end e JOIN tracking_member m ON m.id = sighting_id
                 WHERE round = new.round AND way = -1),
                3, (SELECT points(id, x, y, frame * 1e4) FROM tracking_probe)) near
              CROSS JOIN tracking_probe probe ON probe.id = near.a CROSS JOIN tracking_frame f ON f.id = probe.frame
              CROSS JOIN tracking_end a ON (a.round, a.piece, a.way) = (new.round, probe.piece, 1)
              CROSS JOIN tracking_end b ON (b.round, b.piece, b.way) = (new.round, near.b, -1)
              WHERE near.distance < 1e3)
        -- Nothing is faster than 50 m/s, or strays far from a known course.
        WHERE miss_m < 2 + min(50 * gap_s, 15 + 3 * gap_s))
  WHERE choice <= 4;

  -- How well the best links fit tells how noisy this map's sensor is.
  UPDATE tracking_link SET usual_m = u.miss_m, usual_unlike = u.unlike
  FROM (SELECT map_id, exp(avg(ln(miss_m + 0.03))) AS miss_m, exp(avg(ln(unlike))) AS unlike
        FROM (SELECT map_id, min(miss_m) AS miss_m, unlike FROM tracking_link
              WHERE round = (SELECT min(round) FROM tracking_link) GROUP BY earlier)
        GROUP BY map_id) u
  WHERE round = new.round AND tracking_link.map_id = u.map_id;
END;

-- The links that both of their pieces find likeliest.
DROP VIEW IF EXISTS temp.tracking_choice;
CREATE TEMP VIEW tracking_choice AS
  SELECT a.round, a.id AS earlier, b.id AS later, a.next_p AS p
  FROM inferred_tracking_piece a JOIN inferred_tracking_piece b ON (b.round, b.id) = (a.round, a.next)
  WHERE b.previous = a.id AND a.id <> b.id;

--map 70 EXISTS (SELECT 1 FROM sighting WHERE map_id = map.id) OR EXISTS (SELECT 1 FROM scan_cluster WHERE map_id = map.id) OR (SELECT count(time_ns) FROM cloud WHERE map_id = map.id) > 1
--simulate crossings --count 150
UPDATE sighting SET track_id = NULL WHERE map_id IN map_in_hand;
DELETE FROM track WHERE map_id IN map_in_hand;

-- The interval is the median time from one frame of a sensor to its next.
INSERT INTO tracking_map
SELECT map_id, min(time_ns), coalesce(max(gap_ns) FILTER (WHERE place <= 0.5) / 1e9, 1)
FROM (SELECT *, percent_rank() OVER (PARTITION BY map_id, gap_ns IS NULL ORDER BY gap_ns) AS place
      FROM (SELECT map_id, time_ns, time_ns - lag(time_ns) OVER (PARTITION BY map_id, sensor ORDER BY time_ns) AS gap_ns
            FROM (SELECT DISTINCT map_id, sensor, time_ns FROM sighting WHERE map_id IN map_in_hand)))
GROUP BY map_id;
INSERT INTO tracking_frame (map_id, time_ns, t)
SELECT DISTINCT map_id, time_ns, (time_ns - start_ns) / 1e9 FROM tracking_map JOIN sighting USING (map_id) ORDER BY 1, 2;
INSERT INTO tracking_member SELECT s.id, s.id, f.id, t FROM tracking_frame f JOIN sighting s USING (map_id, time_ns);
INSERT INTO tracking_look
SELECT id, bin, value / norm
FROM (SELECT m.id, key AS bin, value, (SELECT sqrt(total(pow(j.value, 2))) FROM json_each(look) j) AS norm
      FROM tracking_member m CROSS JOIN sighting s ON s.id = m.id, json_each(look))
WHERE norm > 0;

-- The true link of an end is to the first start of the same thing.
--train CREATE TEMP TRIGGER tracking_teach AFTER UPDATE ON tracking_round BEGIN
--train   UPDATE tracking_link SET same = 0 WHERE round = new.round;
--train   UPDATE tracking_link SET same = 1 WHERE round = new.round AND (earlier, later) IN (
--train     SELECT earlier, later FROM (
--train       SELECT earlier, later, row_number() OVER (PARTITION BY earlier ORDER BY b.t, later) AS for_earlier,
--train              row_number() OVER (PARTITION BY later ORDER BY a.t DESC, earlier) AS for_later
--train       FROM tracking_link l
--train       JOIN tracking_end a ON (a.round, a.piece, a.way) = (l.round, earlier, 1)
--train       JOIN tracking_end b ON (b.round, b.piece, b.way) = (l.round, later, -1)
--train       JOIN sighting sa ON sa.id = a.sighting_id JOIN sighting sb ON sb.id = b.sighting_id
--train       WHERE l.round = new.round AND sa.true_track = sb.true_track)
--train     WHERE for_earlier = 1 AND for_later = 1);
--train   UPDATE tracking_piece SET next = id, previous = id WHERE round = new.round;
--train   UPDATE tracking_piece SET next = later FROM tracking_link l
--train   WHERE l.round = new.round AND same AND (tracking_piece.round, id) = (l.round, earlier);
--train   UPDATE tracking_piece SET previous = earlier FROM tracking_link l
--train   WHERE l.round = new.round AND same AND (tracking_piece.round, id) = (l.round, later);
--train END;

INSERT INTO tracking_round VALUES (1, 1);
--train UPDATE tracking_round SET round = round WHERE round = 1;
--train LEARN track_steps WHERE round = 1 WITH (method = 'likelihood', iterations = 40, sweeps = 20);
--train LEARN track_steps WHERE round = 1 WITH (method = 'boosting', warm = 1, bins = 32, learning_rate = 0.4, iterations = 30, sweeps = 20);
INFER track_steps WHERE round = 1 HIDING (tracking_link.same, tracking_piece.next, tracking_piece.previous)
  WITH (method = 'bp', beliefs = 'best', tolerance = 1e-3);
INSERT INTO tracking_join SELECT earlier, later FROM tracking_choice WHERE round = 1 AND p > 0.95;

INSERT INTO tracking_round VALUES (2, 2);
--train UPDATE tracking_round SET round = round WHERE round = 2;
--train LEARN track_gaps WHERE round > 1 WITH (method = 'likelihood', iterations = 40, sweeps = 20);
INFER track_gaps WHERE round = 2 HIDING (tracking_link.same, tracking_piece.next, tracking_piece.previous)
  WITH (method = 'bp', beliefs = 'best', tolerance = 1e-3);
INSERT INTO tracking_join SELECT earlier, later FROM tracking_choice WHERE round = 2 AND p > 0.9;

INSERT INTO tracking_round VALUES (3, 4);
--train UPDATE tracking_round SET round = round WHERE round = 3;
INFER track_gaps WHERE round = 3 HIDING (tracking_link.same, tracking_piece.next, tracking_piece.previous)
  WITH (method = 'bp', beliefs = 'best', tolerance = 1e-3);
INSERT INTO tracking_join SELECT earlier, later FROM tracking_choice WHERE round = 3 AND p > 0.85;

INSERT INTO tracking_round VALUES (4, 12);
--train UPDATE tracking_round SET round = round WHERE round = 4;
--train LEARN track_gaps WHERE round > 1 WITH (method = 'likelihood', iterations = 40, sweeps = 20);
INFER track_gaps WHERE round = 4 HIDING (tracking_link.same, tracking_piece.next, tracking_piece.previous)
  WITH (method = 'bp', beliefs = 'best', tolerance = 1e-3);
INSERT INTO tracking_join SELECT earlier, later FROM tracking_choice WHERE round = 4 AND p > 0.75;

INSERT INTO tracking_round VALUES (5, 30);
--train UPDATE tracking_round SET round = round WHERE round = 5;
--train LEARN track_gaps WHERE round > 1 WITH (method = 'likelihood', iterations = 40, sweeps = 20);
--train LEARN track_gaps WHERE round > 1 WITH (method = 'boosting', warm = 1, bins = 32, learning_rate = 0.4, iterations = 30, sweeps = 20);
INFER track_gaps WHERE round = 5 HIDING (tracking_link.same, tracking_piece.next, tracking_piece.previous)
  WITH (method = 'bp', beliefs = 'best', tolerance = 1e-3);
INSERT INTO tracking_join SELECT earlier, later FROM tracking_choice WHERE round = 5 AND p > 0.6;

INSERT INTO tracking_round VALUES (6, 30);
--train UPDATE tracking_round SET round = round WHERE round = 6;
INFER track_gaps WHERE round = 6 HIDING (tracking_link.same, tracking_piece.next, tracking_piece.previous)
  WITH (method = 'bp', beliefs = 'best', tolerance = 1e-3);
INSERT INTO tracking_join SELECT earlier, later FROM tracking_choice WHERE round = 6 AND p > 0.3;

INSERT INTO tracking_round VALUES (7, 0);
INSERT INTO tracking_thing
SELECT p.id, NULL, NULL, p.sightings, last_t - first_t, reach_m, sqrt(pow(b.x - a.x, 2) + pow(b.y - a.y, 2)),
       (a.jitter_m + b.jitter_m) / 2, s.length_m, growth_m, s.seen_through
FROM (SELECT piece, sqrt(pow(max(x) - min(x), 2) + pow(max(y) - min(y), 2)) AS reach_m, max(length_m) AS length_m,
             max(length_m) - min(length_m) AS growth_m, avg(seen_through) AS seen_through
      FROM tracking_member JOIN sighting USING (id) GROUP BY piece) s
JOIN tracking_piece p ON (p.round, p.id) = (7, s.piece)
JOIN tracking_end a ON (a.round, a.piece, a.way) = (7, p.id, -1)
JOIN tracking_end b ON (b.round, b.piece, b.way) = (7, p.id, 1);

-- One frame errs much as the next does, so their guesses are averaged, not multiplied. Anything may be an 'object'.
INSERT INTO tracking_guess
SELECT g.piece, g.type, g.p / sightings,
       0.999 * (1 - m.moving) * coalesce(m.stay_s / (m.stay_s + duration_s), 1), m.top_speed
FROM (SELECT piece, type, total(p) AS p
      FROM (SELECT piece, key AS type, value AS p FROM tracking_member JOIN sighting USING (id), json_each(guesses)
            UNION ALL
            SELECT piece, type, 1 FROM tracking_member JOIN sighting USING (id) WHERE guesses IS NULL AND type NOTNULL
            UNION ALL
            SELECT id, 'object', 0.03 * sightings FROM tracking_thing)
      GROUP BY 1, 2) g
JOIN tracking_thing t ON t.id = g.piece
JOIN mobility m ON m.place_type = ''
 AND m.type = iif(EXISTS (SELECT 1 FROM mobility o WHERE (o.type, o.place_type) = (g.type, '')), g.type, 'object')
WHERE g.p > 0.001 * sightings;

--train UPDATE tracking_thing SET moves = s.moves
--train FROM (SELECT piece, avg(true_moves) > 0.1 AS moves FROM tracking_member JOIN sighting USING (id) GROUP BY piece) s
--train WHERE id = s.piece;
--train LEARN track_types WITH (method = 'boosting', bins = 32, iterations = 60);
INFER track_types WITH (beliefs = 'best');

-- A thing that moved has come to rest if it has kept to one spot for a second.
INSERT INTO track
SELECT i.id, map_id, NULL, i.type, type_p, iif(moves, moves_p, 1 - moves_p), i.sightings, first_ns, last_ns,
       e.x, e.y, e.vx * moves, e.vy * moves,
       iif(moves, iif(e.t - away_t >= 1 + interval_s, e.t - away_t, 0), max(duration_s, interval_s))
FROM (SELECT m.piece, map_id, min(time_ns) AS first_ns, max(time_ns) AS last_ns,
             max(m.t) FILTER (WHERE pow(s.x - e.x, 2) + pow(s.y - e.y, 2) > pow(0.3 + 2 * e.jitter_m, 2)) AS away_t
      FROM tracking_member m JOIN sighting s USING (id) JOIN tracking_end e ON (e.round, e.piece, e.way) = (7, m.piece, 1)
      GROUP BY m.piece) s
JOIN tracking_map USING (map_id) JOIN inferred_tracking_thing i ON i.id = s.piece
JOIN tracking_end e ON (e.round, e.piece, e.way) = (7, s.piece, 1);
UPDATE sighting SET track_id = piece FROM tracking_member m WHERE m.id = sighting.id;
