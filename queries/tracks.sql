-- Tracking: from timed sightings to tracks, with their types and whether they move. schema/tracks.sql explains the
-- columns. It reads only `sighting` and `mobility`, so it serves any source of sightings.
--
--   1. Each sighting starts as a piece of a track. In each round, a CRF links the ends of pieces to the starts of later
--      ones, and the sure links join them. So a crossing is decided only when both sides show their velocities, and
--      an occlusion is bridged after all nearer choices are settled. A piece without a link is born, or dies.
--   2. With whole tracks in view, the same CRF seats the sightings of each frame anew. That mends early mistakes.
--   3. `track_types` weighs what each track looked like against how it moved.
--
-- `rsmap train` runs this file with the lines that begin "--train" switched on.

-- Working tables, which hold the latest run only. `t` is seconds from the map's first sighting.
-- The usual miss and unlikeness of a sighting's best link tell how noisy a map's sensor is.
DROP TABLE IF EXISTS tracking_map;
CREATE TABLE tracking_map (map_id INTEGER PRIMARY KEY, start_ns INTEGER, interval_s REAL, usual_m, usual_unlike);
DROP TABLE IF EXISTS tracking_frame;
CREATE TABLE tracking_frame (id INTEGER PRIMARY KEY, map_id INTEGER, time_ns INTEGER, t REAL);
CREATE INDEX tracking_frame_by_time ON tracking_frame (map_id, t);
DROP TABLE IF EXISTS tracking_member;
CREATE TABLE tracking_member (id INTEGER PRIMARY KEY, piece INTEGER, frame INTEGER, t REAL);
-- The sum of a piece's looks, each scaled to a length of 1.
DROP TABLE IF EXISTS tracking_look;
CREATE TABLE tracking_look (piece INTEGER, bin INTEGER, value REAL, PRIMARY KEY (piece, bin)) WITHOUT ROWID;

-- A piece never changes: joining makes a new one, and the old ones are no longer `live`. The last columns are its
-- course: a line fitted to all of it. `trust` is the weight of a velocity.
DROP TABLE IF EXISTS tracking_piece;
CREATE TABLE tracking_piece (
  id INTEGER PRIMARY KEY, map_id INTEGER, sightings, first_t, last_t, look_norm, live DEFAULT 1,
  t, x, y, vx DEFAULT 0, vy DEFAULT 0, trust DEFAULT 0);

-- The start (way = -1) and the end (way = 1) of each piece, from a line fitted to the sightings near it.
DROP TABLE IF EXISTS tracking_end;
CREATE TABLE tracking_end (
  piece INTEGER, way INTEGER, sighting_id INTEGER, frame, t, x, y, vx DEFAULT 0, vy DEFAULT 0, jitter_m DEFAULT 0,
  trust DEFAULT 0, length_m, width_m, height_m, seen_through, PRIMARY KEY (piece, way)) WITHOUT ROWID;

-- The link variables of a piece in one round. A piece that names itself dies, or is born.
DROP TABLE IF EXISTS tracking_choice;
CREATE TABLE tracking_choice (
  round INTEGER, piece INTEGER, next INTEGER, previous INTEGER, PRIMARY KEY (round, piece)) WITHOUT ROWID;

-- A link that might be made. `miss_m` is by how much the two pieces' motion fails to close the gap, and `doubt_m`
-- how much is to be expected.
DROP TABLE IF EXISTS tracking_link;
CREATE TABLE tracking_link (
  round INTEGER, earlier INTEGER, later INTEGER, same INTEGER, map_id INTEGER, miss_m, off_course_m, doubt_m, unlike,
  PRIMARY KEY (round, earlier, later)) WITHOUT ROWID;
CREATE INDEX tracking_link_by_later ON tracking_link (round, later);

CREATE OR REPLACE VARIABLE tracking_link.same BOOLEAN;
CREATE OR REPLACE VARIABLE tracking_choice.next IN (
  SELECT tracking_choice.piece UNION ALL
  SELECT later FROM tracking_link l WHERE l.round = tracking_choice.round AND earlier = tracking_choice.piece);
CREATE OR REPLACE VARIABLE tracking_choice.previous IN (
  SELECT tracking_choice.piece UNION ALL
  SELECT earlier FROM tracking_link l WHERE l.round = tracking_choice.round AND later = tracking_choice.piece);

-- A link holds just if both of its pieces choose it, so links compete for pieces.
CREATE OR REPLACE TEMPLATE track_goes_on HARD AS
  SELECT same = (next = later) FROM tracking_link l JOIN tracking_choice c ON c.round = l.round AND piece = earlier;
CREATE OR REPLACE TEMPLATE track_comes_from HARD AS
  SELECT same = (previous = earlier) FROM tracking_link l JOIN tracking_choice c ON c.round = l.round AND piece = later;

-- The score of a link, against a death and a birth.
CREATE OR REPLACE TEMPLATE track_match AS
  SELECT l.same,
         -- motion
         ln(b.t - a.t) AS gap, ln((b.t - a.t) / interval_s) AS frames, ln(l.miss_m + 0.03) AS miss,
         ln((l.miss_m + 0.03) / usual_m) AS miss_by_usual,
         ln(1 + pow(miss_m / doubt_m, 2)) AS miss_by_doubt, min(miss_m / doubt_m, 4) AS near_miss,
         ln(doubt_m) AS doubt,
         ln(1 + pow(miss_m / (0.1 + a.jitter_m + b.jitter_m + 0.5 * (b.t - a.t)), 2)) AS miss_by_jitter,
         ln(off_course_m + 0.1) AS off_course, ln((min(miss_m, off_course_m) + 0.1) / usual_m) AS least_miss,
         ln(0.3 + sqrt(pow(pb.x - pa.x, 2) + pow(pb.y - pa.y, 2))) AS apart,
         ln(0.2 + sqrt(pow(iif(pa.trust > pb.trust, pa.vx, pb.vx), 2) + pow(iif(pa.trust > pb.trust, pa.vy, pb.vy), 2)))
           AS cruise,
         b.frame = a.frame + 1 AS next_frame, sa.sensor IS NOT sb.sensor AS other_sensor,
         ln(1 + pow(l.miss_m / (0.2 + 0.25 * max(a.length_m, b.length_m)), 2)) AS miss_by_length,
         ln(0.03 + sqrt(pow(sb.x - sa.x, 2) + pow(sb.y - sa.y, 2))) AS step,
         ln(0.3 + sqrt(pow(sb.x - sa.x, 2) + pow(sb.y - sa.y, 2)) / max(b.t - a.t, interval_s)) AS speed,
         iif(a.trust * b.trust, ln(1 + (pow(b.vx - a.vx, 2) + pow(b.vy - a.vy, 2))
                                       / (0.3 + b.t - a.t + 0.2 * usual_m * usual_m * (1 / a.trust + 1 / b.trust))),
             NULL) AS swerve,
         ln(0.3 + sqrt(max(a.vx * a.vx + a.vy * a.vy, b.vx * b.vx + b.vy * b.vy))) AS faster,
         ln(min(pa.sightings, pb.sightings, 20)) AS shorter, ln(min(max(pa.sightings, pb.sightings), 20)) AS longer,
         min(a.seen_through, b.seen_through) AS both_left, abs(a.seen_through - b.seen_through) AS one_left,
         -- shape
         ln(0.1 + min(a.length_m, b.length_m)) AS size, abs(ln((a.length_m + 0.1) / (b.length_m + 0.1))) AS lengths,
         abs(ln((a.width_m + 0.1) / (b.width_m + 0.1))) AS widths,
         abs(ln((a.height_m + 0.1) / (b.height_m + 0.1))) AS heights, sa.type = sb.type AS same_type,
         -- appearance
         ln(l.unlike) AS looks, ln(l.unlike / usual_unlike) AS looks_by_usual
  FROM tracking_link l JOIN tracking_map m ON m.map_id = l.map_id
  JOIN tracking_piece pa ON pa.id = l.earlier JOIN tracking_piece pb ON pb.id = l.later
  JOIN tracking_end a ON (a.piece, a.way) = (l.earlier, 1) JOIN sighting sa ON sa.id = a.sighting_id
  JOIN tracking_end b ON (b.piece, b.way) = (l.later, -1) JOIN sighting sb ON sb.id = b.sighting_id;

-- In the last round a doubtful link is better than a broken track.
CREATE OR REPLACE TEMPLATE track_persists WEIGHT 2 AS SELECT same * (round = 6) FROM tracking_link;

-- Single sightings, and pieces with velocities, need different weights.
CREATE OR REPLACE MODEL track_steps AS (track_match, track_goes_on, track_comes_from);
CREATE OR REPLACE MODEL track_gaps AS (track_match, track_persists, track_goes_on, track_comes_from);

-- Where a piece should be in a frame, going by its sightings in the frames around, which weigh `support` together.
DROP TABLE IF EXISTS tracking_seat;
CREATE TABLE tracking_seat (
  id INTEGER PRIMARY KEY, piece INTEGER, frame INTEGER, holder INTEGER, x, y, support, lopsided, length_m, height_m);

-- Seats take the part of earlier pieces, under the negatives of their ids, and sightings that of later ones.
CREATE OR REPLACE TEMPLATE track_seat AS
  SELECT same, holder IS later AS holds, holder IS NULL AS is_free, ln(support) AS supported, lopsided,
         ln(min(p.sightings, 30)) AS seen, ln(miss_m + 0.05) AS miss, ln(1 + pow(miss_m / usual_m, 2)) AS miss_by_usual,
         min(miss_m / (0.3 + usual_m), 4) AS near_miss,
         ln(1 + pow(miss_m / (0.2 + 0.25 * seat.length_m), 2)) AS miss_by_length,
         abs(ln((seat.length_m + 0.1) / (s.length_m + 0.1))) AS lengths,
         abs(ln((seat.height_m + 0.1) / (s.height_m + 0.1))) AS heights, ln(unlike / usual_unlike) AS looks_by_usual
  FROM tracking_link l JOIN tracking_map m ON m.map_id = l.map_id JOIN tracking_seat seat ON seat.id = -earlier
  JOIN tracking_piece p ON p.id = seat.piece JOIN sighting s ON s.id = later;
CREATE OR REPLACE MODEL track_seats AS (track_seat, track_goes_on, track_comes_from);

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

DROP TABLE IF EXISTS temp.tracking_heir;
CREATE TEMP TABLE tracking_heir (old INTEGER PRIMARY KEY, piece INTEGER);
DROP TABLE IF EXISTS temp.tracking_probe;
CREATE TEMP TABLE tracking_probe (id INTEGER PRIMARY KEY, piece INTEGER, frame INTEGER, x, y, gap_s);

-- A row here describes the pieces that `tracking_member` has from that id on.
DROP TABLE IF EXISTS temp.tracking_fresh;
CREATE TEMP TABLE tracking_fresh (first_id INTEGER);
CREATE TEMP TRIGGER tracking_describe AFTER INSERT ON tracking_fresh BEGIN
  INSERT INTO tracking_look
  SELECT m.piece, bin, total(value) FROM tracking_member m CROSS JOIN tracking_look l ON l.piece = m.id
  WHERE m.piece >= new.first_id GROUP BY 1, 2;
  INSERT INTO tracking_piece
  SELECT piece, map_id, count(*), min(t), max(t),
         (SELECT sqrt(sum(value * value)) FROM tracking_look l WHERE l.piece = m.piece), 1, avg(t), avg(x), avg(y),
         (variance(x + t) - variance(x - t)) / (4 * variance(t) + 0.01),
         (variance(y + t) - variance(y - t)) / (4 * variance(t) + 0.01), variance(t) * count(*)
  FROM tracking_member m JOIN sighting USING (id) WHERE piece >= new.first_id GROUP BY piece;

  -- Weighted least squares, in which a sighting counts less the farther it is from the end.
  INSERT INTO tracking_end
  WITH near AS MATERIALIZED (
    SELECT piece, way, id, frame, t, t - iif(way = 1, last_t, first_t) AS dt,
           exp(-abs(t - iif(way = 1, last_t, first_t)) / memory_s) AS w
    FROM (SELECT m.*, first_t, last_t, max(0.35, interval_s) AS memory_s
          FROM tracking_member m CROSS JOIN tracking_piece p ON p.id = m.piece CROSS JOIN tracking_map USING (map_id)
          WHERE m.piece >= new.first_id)
    CROSS JOIN (SELECT -1 AS way UNION ALL SELECT 1) WHERE abs(dt) < 4.2 * memory_s),
  mean AS MATERIALIZED (
    SELECT piece, way, id, frame, t, max(w), sum(w) AS weight, sum(w * dt) / sum(w) AS dt, sum(w * x) / sum(w) AS x,
           sum(w * y) / sum(w) AS y, sum(w * dt * dt) AS tt, sum(w * x * dt) AS xt, sum(w * y * dt) AS yt,
           variance(x) + variance(y) AS spread, variance(dt) AS var_t, avg(length_m) AS length_m,
           avg(width_m) AS width_m, avg(height_m) AS height_m, avg(seen_through) AS seen_through
    FROM near JOIN sighting USING (id) GROUP BY piece, way)
  SELECT piece, way, id, frame, t, x - vx * dt, y - vy * dt, vx, vy, sqrt(abs(spread - (vx * vx + vy * vy) * var_t)),
         trust, length_m, width_m, height_m, seen_through
  FROM (SELECT *, (xt - weight * x * dt) / (trust + 1e-3) AS vx, (yt - weight * y * dt) / (trust + 1e-3) AS vy
        FROM (SELECT *, tt - weight * dt * dt AS trust FROM mean));
END;

-- A row here joins the pieces that its graph connects.
DROP TABLE IF EXISTS temp.tracking_join;
CREATE TEMP TABLE tracking_join (pieces BLOB);
CREATE TEMP TRIGGER tracking_join_pieces AFTER INSERT ON tracking_join BEGIN
  DELETE FROM tracking_heir;
  INSERT INTO tracking_heir
  SELECT node, (SELECT max(id) FROM tracking_piece) + dense_rank() OVER (ORDER BY component)
  FROM connected_components(new.pieces);
  UPDATE tracking_member SET piece = h.piece FROM tracking_heir h WHERE h.old = tracking_member.piece;
  UPDATE tracking_piece SET live = 0 WHERE id IN (SELECT h.old FROM tracking_heir h);
  INSERT INTO tracking_fresh SELECT max(id) + 1 FROM tracking_piece;
END;

-- A row here finishes the links of its round, and gives their two sides their link variables.
DROP TABLE IF EXISTS temp.tracking_listed;
CREATE TEMP TABLE tracking_listed (round INTEGER);
CREATE TEMP TRIGGER tracking_offer AFTER INSERT ON tracking_listed BEGIN
  UPDATE tracking_link SET unlike = (
    SELECT max(1e-4, 1 - sum(la.value * lb.value) / a.look_norm / b.look_norm)
    FROM tracking_piece a, tracking_piece b, tracking_look la CROSS JOIN tracking_look lb
    WHERE a.id = iif(earlier > 0, earlier, (SELECT piece FROM tracking_seat WHERE id = -earlier)) AND b.id = later
      AND la.piece = a.id AND (lb.piece, lb.bin) = (b.id, la.bin))
  WHERE round = new.round AND EXISTS (SELECT 1 FROM tracking_look WHERE piece = later);
  INSERT OR IGNORE INTO tracking_choice (round, piece)
  SELECT round, earlier FROM tracking_link WHERE round = new.round
  UNION ALL SELECT round, later FROM tracking_link WHERE round = new.round;
END;

-- A row here lists the links that span up to `frames` frames.
DROP TABLE IF EXISTS temp.tracking_round;
CREATE TEMP TABLE tracking_round (round INTEGER, frames);
CREATE TEMP TRIGGER tracking_list_links AFTER INSERT ON tracking_round BEGIN
  -- Each end looks for starts in the frames ahead, where its velocity or its course takes it. The velocity is off
  -- when something slips behind cover, and the course after a turn. A short piece looks less far.
  DELETE FROM tracking_probe;
  INSERT INTO tracking_probe (piece, frame, x, y, gap_s)
  SELECT piece, f.id, iif(by_course, p.x + p.vx * (f.t - p.t), e.x + e.vx * (f.t - e.t)),
         iif(by_course, p.y + p.vy * (f.t - p.t), e.y + e.vy * (f.t - e.t)), f.t - e.t
  FROM tracking_piece p CROSS JOIN tracking_map m USING (map_id)
  CROSS JOIN tracking_end e ON (e.piece, e.way) = (p.id, 1)
  CROSS JOIN (SELECT 0 AS by_course UNION ALL SELECT 1) ON NOT by_course OR abs(p.vx - e.vx) + abs(p.vy - e.vy) > 0.7
  CROSS JOIN tracking_frame f
    ON f.map_id = p.map_id AND f.t > e.t AND f.t < e.t + (min(new.frames, 10 * sightings) + 0.5) * interval_s
  WHERE live;

  -- Frames lie far apart on a third axis. Nothing is faster than 50 m/s, or strays far from a known course.
  -- Two pieces close their gap at the mean of their velocities.
  INSERT INTO tracking_link (round, earlier, later, map_id, miss_m, off_course_m, doubt_m)
  WITH found AS MATERIALIZED (
    SELECT DISTINCT probe.piece AS earlier, near.b AS later, gap_s
    FROM nearest_neighbours(
      (SELECT points(piece, e.x, e.y, frame * 1e4) FROM tracking_piece CROSS JOIN tracking_end e ON piece = id
       WHERE live AND way = -1),
      iif(new.frames > 4, 2, 3), (SELECT points(id, x, y, frame * 1e4) FROM tracking_probe)) near
    CROSS JOIN tracking_probe probe ON probe.id = near.a WHERE near.distance < 2 + 50 * min(gap_s, 1)),
  pair AS MATERIALIZED (
    SELECT earlier, later, gap_s, a.trust + b.trust AS joint_trust,
           sqrt(pow(b.x - a.x - gap_s * (a.vx * a.trust + b.vx * b.trust) / (a.trust + b.trust + 1e-9), 2)
              + pow(b.y - a.y - gap_s * (a.vy * a.trust + b.vy * b.trust) / (a.trust + b.trust + 1e-9), 2)) AS miss_m,
           sqrt(pow(q.x - p.x - (q.t - p.t) * (p.vx * p.trust + q.vx * q.trust) / (p.trust + q.trust + 1e-9), 2)
              + pow(q.y - p.y - (q.t - p.t) * (p.vy * p.trust + q.vy * q.trust) / (p.trust + q.trust + 1e-9), 2))
             AS off_course_m
    FROM found CROSS JOIN tracking_piece p ON p.id = earlier CROSS JOIN tracking_piece q ON q.id = later
    CROSS JOIN tracking_end a ON (a.piece, a.way) = (earlier, 1)
    CROSS JOIN tracking_end b ON (b.piece, b.way) = (later, -1)),
  cost AS MATERIALIZED (
    SELECT *, (min(miss_m, off_course_m) + 0.15) / (1 + gap_s) + 0.3 * gap_s AS cost FROM pair
    WHERE min(miss_m, off_course_m) < iif(joint_trust < 0.05, 2 + min(50 * gap_s, 20), 3 + 5 * gap_s)),
  onward AS MATERIALIZED (SELECT earlier, min(cost) AS least FROM cost GROUP BY 1),
  back AS MATERIALIZED (SELECT later, min(cost) AS least FROM cost GROUP BY 1)
  SELECT new.round, earlier, later, map_id, miss_m, off_course_m,
         sqrt(pow(coalesce(usual_m, 0.3), 2) * 0.5 * (1 + gap_s * gap_s / (joint_trust + 0.02)) + 0.3 * pow(gap_s, 3))
  FROM cost CROSS JOIN onward USING (earlier) CROSS JOIN back USING (later)
  CROSS JOIN tracking_piece p ON p.id = earlier CROSS JOIN tracking_map USING (map_id)
  -- A link is hopeless if both of its pieces have much better ones.
  WHERE cost < 1.8 * max(onward.least, back.least) + 0.2;
  INSERT INTO tracking_listed VALUES (new.round);

  UPDATE tracking_map SET usual_m = u.miss_m, usual_unlike = u.unlike
  FROM (SELECT map_id, exp(avg(ln(miss_m + 0.03))) AS miss_m, exp(avg(ln(unlike))) AS unlike
        FROM (SELECT map_id, min(miss_m) AS miss_m, unlike FROM tracking_link WHERE round = new.round GROUP BY earlier)
        GROUP BY map_id) u
  WHERE usual_m IS NULL AND tracking_map.map_id = u.map_id;
END;

-- The links that both of their pieces find likeliest.
DROP VIEW IF EXISTS temp.tracking_agreed;
CREATE TEMP VIEW tracking_agreed AS
  SELECT a.round, a.piece AS earlier, b.piece AS later, a.next_p AS p
  FROM inferred_tracking_choice a JOIN inferred_tracking_choice b ON (b.round, b.piece) = (a.round, a.next)
  WHERE b.previous = a.piece AND a.piece <> b.piece;

-- A row here lists the seats that are contested.
DROP TABLE IF EXISTS temp.tracking_seating;
CREATE TEMP TABLE tracking_seating (round INTEGER);
CREATE TEMP TRIGGER tracking_list_seats AFTER INSERT ON tracking_seating BEGIN
  -- Each sighting has a say in its piece's seats in the frames around it. A line through those says places the seat.
  DELETE FROM tracking_seat;
  INSERT INTO tracking_seat (piece, frame, holder, x, y, support, lopsided, length_m, height_m)
  WITH say AS MATERIALIZED (
    SELECT piece, f.id AS frame, m.t - f.t AS dt, iif(f.id = frame, 0, 1.0 / abs(f.id - frame)) AS w,
           iif(f.id = frame, m.id, NULL) AS holder, x, y, length_m, height_m
    FROM tracking_member m CROSS JOIN sighting s USING (id)
    CROSS JOIN tracking_frame f ON f.id BETWEEN frame - 4 AND frame + 4 AND +f.map_id = s.map_id),
  mean AS MATERIALIZED (
    SELECT piece, frame, sum(w) AS weight, sum(w * dt) / sum(w) AS dt, sum(w * x) / sum(w) AS x,
           sum(w * y) / sum(w) AS y, sum(w * dt * dt) + 1e-3 AS tt, sum(w * x * dt) AS xt, sum(w * y * dt) AS yt,
           abs(sum(w * sign(dt))) AS side, max(holder) AS holder, sum(w * length_m) / sum(w) AS length_m,
           sum(w * height_m) / sum(w) AS height_m
    FROM say GROUP BY 1, 2 HAVING weight > 0.7)
  SELECT piece, frame, holder, x - dt * (xt - weight * x * dt) / (tt - weight * dt * dt),
         y - dt * (yt - weight * y * dt) / (tt - weight * dt * dt), weight, side / weight, length_m, height_m
  FROM mean;
  -- A sighting may take another seat if that is about as near as its own. Only contested seats are decided anew.
  INSERT INTO tracking_link (round, earlier, later, map_id, miss_m)
  WITH own AS MATERIALIZED (
    SELECT holder AS id, seat.id AS seat, map_id, support, sqrt(pow(s.x - seat.x, 2) + pow(s.y - seat.y, 2)) AS miss_m
    FROM tracking_seat seat JOIN sighting s ON s.id = holder),
  rival AS MATERIALIZED (
    SELECT s.id, seat.id AS seat, holder, s.map_id, distance
    FROM nearest_neighbours((SELECT points(id, x, y, frame * 1e4) FROM tracking_seat), 3,
                            (SELECT points(id, x, y, frame * 1e4) FROM tracking_member JOIN sighting USING (id))) near
    CROSS JOIN sighting s ON s.id = near.a CROSS JOIN tracking_seat seat ON seat.id = near.b
    LEFT JOIN own ON own.id = s.id
    WHERE holder IS NOT s.id AND distance < min(5, 0.3 + 2 * coalesce(miss_m + max(0, 2.5 - own.support) / 2, 5)))
  SELECT new.round, -seat, id, map_id, distance FROM rival
  UNION ALL
  SELECT new.round, -seat, id, map_id, miss_m FROM own
  WHERE id IN (SELECT id FROM rival UNION SELECT holder FROM rival);
  INSERT INTO tracking_listed VALUES (new.round);
END;

-- A row here moves the sightings to the seats that they won. One that lost its seat is a piece by itself again.
DROP TABLE IF EXISTS temp.tracking_seated;
CREATE TEMP TABLE tracking_seated (round INTEGER);
CREATE TEMP TRIGGER tracking_move AFTER INSERT ON tracking_seated BEGIN
  UPDATE tracking_member SET piece = moved.piece
  FROM (WITH seated AS MATERIALIZED (
          SELECT later, piece, holder FROM tracking_agreed JOIN tracking_seat ON id = -earlier
          WHERE round = new.round AND p > 0.4)
        SELECT later AS id, piece FROM seated
        UNION ALL SELECT holder, holder FROM seated WHERE holder NOT IN (SELECT later FROM seated)) moved
  WHERE tracking_member.id = moved.id;
  UPDATE tracking_member SET piece = piece + (SELECT max(id) FROM tracking_piece);
  UPDATE tracking_piece SET live = 0;
  INSERT INTO tracking_fresh SELECT max(id) + 1 FROM tracking_piece;
END;

--map 70 EXISTS (SELECT 1 FROM sighting WHERE map_id = map.id) OR EXISTS (SELECT 1 FROM scan_cluster WHERE map_id = map.id) OR setting = 'outdoor' AND (SELECT count(time_ns) FROM cloud WHERE map_id = map.id) > 1
--simulate crossings --count 90
UPDATE sighting SET track_id = NULL WHERE map_id IN map_in_hand;
DELETE FROM track WHERE map_id IN map_in_hand;

-- The interval is the median time from one frame of a sensor to its next.
INSERT INTO tracking_map (map_id, start_ns, interval_s)
SELECT map_id, min(time_ns), coalesce(max(gap_ns) FILTER (WHERE place <= 0.5) / 1e9, 1)
FROM (SELECT *, percent_rank() OVER (PARTITION BY map_id, gap_ns IS NULL ORDER BY gap_ns) AS place
      FROM (SELECT map_id, time_ns, time_ns - lag(time_ns) OVER (PARTITION BY map_id, sensor ORDER BY time_ns) AS gap_ns
            FROM (SELECT DISTINCT map_id, sensor, time_ns FROM sighting WHERE map_id IN map_in_hand)))
GROUP BY map_id;
INSERT INTO tracking_frame (map_id, time_ns, t)
SELECT DISTINCT map_id, time_ns, (time_ns - start_ns) / 1e9 FROM tracking_map JOIN sighting USING (map_id)
ORDER BY 1, 2;
INSERT INTO tracking_member SELECT s.id, s.id, f.id, t FROM tracking_frame f JOIN sighting s USING (map_id, time_ns);
INSERT INTO tracking_look
WITH scale AS MATERIALIZED (
  SELECT id, look, (SELECT sqrt(total(value * value)) FROM json_each(look)) AS norm
  FROM tracking_member JOIN sighting USING (id) WHERE look NOTNULL)
SELECT scale.id, key, value / norm FROM scale, json_each(look) WHERE norm > 0;
INSERT INTO tracking_piece (id, map_id, sightings, first_t, last_t, look_norm, t, x, y)
SELECT id, map_id, 1, t, t, 1, t, x, y FROM tracking_member JOIN sighting USING (id);
INSERT INTO tracking_end (piece, way, sighting_id, frame, t, x, y, length_m, width_m, height_m, seen_through)
SELECT id, way, id, frame, t, x, y, length_m, width_m, height_m, seen_through
FROM tracking_member CROSS JOIN sighting USING (id) CROSS JOIN (SELECT -1 AS way UNION ALL SELECT 1);

-- A lesson marks the links of a round that are true, and the best for both of their sides.
--train CREATE TEMP TABLE tracking_truth (earlier INTEGER, later INTEGER, merit);
--train CREATE TEMP TABLE tracking_lesson (round INTEGER);
--train CREATE TEMP TRIGGER tracking_teach AFTER INSERT ON tracking_lesson BEGIN
--train   INSERT INTO tracking_truth
--train   SELECT earlier, later, a.t - b.t FROM tracking_link
--train   JOIN tracking_end a ON (a.piece, a.way) = (earlier, 1) JOIN sighting sa ON sa.id = a.sighting_id
--train   JOIN tracking_end b ON (b.piece, b.way) = (later, -1) JOIN sighting sb ON sb.id = b.sighting_id
--train   WHERE round = new.round AND sa.true_track = sb.true_track;
--train   UPDATE tracking_link SET same = 0 WHERE round = new.round;
--train   UPDATE tracking_link SET same = 1
--train   FROM (SELECT *, row_number() OVER (PARTITION BY earlier ORDER BY merit DESC, later) AS for_earlier,
--train                   row_number() OVER (PARTITION BY later ORDER BY merit DESC, earlier) AS for_later
--train         FROM tracking_truth) t
--train   WHERE round = new.round AND tracking_link.earlier = t.earlier AND tracking_link.later = t.later
--train     AND for_earlier = 1 AND for_later = 1;
--train   DELETE FROM tracking_truth;
--train   UPDATE tracking_choice SET next = piece, previous = piece WHERE round = new.round;
--train   UPDATE tracking_choice SET next = later FROM tracking_link l
--train   WHERE l.round = new.round AND same AND tracking_choice.round = l.round AND piece = earlier;
--train   UPDATE tracking_choice SET previous = earlier FROM tracking_link l
--train   WHERE l.round = new.round AND same AND tracking_choice.round = l.round AND piece = later;
--train END;

-- Each round looks farther, and asks for less. In training a round's lesson is learned and then hidden, so that the
-- next round learns from the mistakes that it will meet in use.
INSERT INTO tracking_round VALUES (1, 1);
--train INSERT INTO tracking_lesson VALUES (1);
--train LEARN track_steps WHERE round = 1 WITH (method = 'likelihood', sweeps = 10, iterations = 25);
INFER track_steps WHERE round = 1 HIDING (tracking_link.same, tracking_choice.next, tracking_choice.previous)
  WITH (method = 'bp', beliefs = 'best', tolerance = 0.01);
INSERT INTO tracking_join SELECT graph(earlier, later) FROM tracking_agreed WHERE round = 1 AND p > 0.95;

INSERT INTO tracking_round VALUES (2, 2);
--train INSERT INTO tracking_lesson VALUES (2);
--train LEARN track_gaps WHERE round > 1 WITH (method = 'likelihood', sweeps = 10, iterations = 20);
INFER track_gaps WHERE round = 2 HIDING (tracking_link.same, tracking_choice.next, tracking_choice.previous)
  WITH (method = 'bp', beliefs = 'best', tolerance = 0.01);
INSERT INTO tracking_join SELECT graph(earlier, later) FROM tracking_agreed WHERE round = 2 AND p > 0.9;

INSERT INTO tracking_round VALUES (3, 6);
--train INSERT INTO tracking_lesson VALUES (3);
INFER track_gaps WHERE round = 3 HIDING (tracking_link.same, tracking_choice.next, tracking_choice.previous)
  WITH (method = 'bp', beliefs = 'best', tolerance = 0.01);
INSERT INTO tracking_join SELECT graph(earlier, later) FROM tracking_agreed WHERE round = 3 AND p > 0.8;

INSERT INTO tracking_round VALUES (4, 30);
--train INSERT INTO tracking_lesson VALUES (4);
--train LEARN track_gaps WHERE round > 1 WITH (method = 'likelihood', sweeps = 10, iterations = 15, warm = 1);
--train LEARN track_gaps WHERE round > 1
--train   WITH (method = 'boosting', warm = 1, bins = 32, learning_rate = 0.4, iterations = 25, sweeps = 10);
INFER track_gaps WHERE round = 4 HIDING (tracking_link.same, tracking_choice.next, tracking_choice.previous)
  WITH (method = 'bp', beliefs = 'best', tolerance = 0.01);
INSERT INTO tracking_join SELECT graph(earlier, later) FROM tracking_agreed WHERE round = 4 AND p > 0.55;

INSERT INTO tracking_seating VALUES (5);
-- A sighting's true seat is among sightings of the same thing.
--train CREATE INDEX tracking_member_by_piece ON tracking_member (piece, frame);
--train INSERT INTO tracking_truth
--train SELECT earlier, later, total((s.true_track = own.true_track) * 1.0 / abs(m.frame - seat.frame)) AS merit
--train FROM tracking_link JOIN tracking_seat seat ON seat.id = -earlier JOIN sighting own ON own.id = later
--train JOIN tracking_member m ON m.piece = seat.piece AND m.frame BETWEEN seat.frame - 4 AND seat.frame + 4
--train JOIN sighting s ON s.id = m.id
--train WHERE round = 5 GROUP BY 1, 2 HAVING merit > 0.4 * support;
--train INSERT INTO tracking_lesson VALUES (5);
--train LEARN track_seats WHERE round = 5 WITH (method = 'likelihood', sweeps = 10, iterations = 30);
INFER track_seats WHERE round = 5 HIDING (tracking_link.same, tracking_choice.next, tracking_choice.previous)
  WITH (method = 'bp', beliefs = 'best', tolerance = 0.01);
INSERT INTO tracking_seated VALUES (5);

INSERT INTO tracking_round VALUES (6, 30);
INFER track_gaps WHERE round = 6 HIDING (tracking_link.same, tracking_choice.next, tracking_choice.previous)
  WITH (method = 'bp', beliefs = 'best', tolerance = 0.01);
INSERT INTO tracking_join SELECT graph(earlier, later) FROM tracking_agreed WHERE round = 6 AND p > 0.25;

INSERT INTO tracking_seating VALUES (7);
INFER track_seats WHERE round = 7 WITH (method = 'bp', beliefs = 'best', tolerance = 0.01);
INSERT INTO tracking_seated VALUES (7);

INSERT INTO tracking_thing
SELECT p.id, NULL, NULL, p.sightings, last_t - first_t, reach_m, sqrt(pow(b.x - a.x, 2) + pow(b.y - a.y, 2)),
       (a.jitter_m + b.jitter_m) / 2, s.length_m, growth_m, s.seen_through
FROM (SELECT piece, sqrt(pow(max(x) - min(x), 2) + pow(max(y) - min(y), 2)) AS reach_m, max(length_m) AS length_m,
             max(length_m) - min(length_m) AS growth_m, avg(seen_through) AS seen_through
      FROM tracking_member JOIN sighting USING (id) GROUP BY piece) s
JOIN tracking_piece p ON p.id = s.piece
JOIN tracking_end a ON (a.piece, a.way) = (p.id, -1) JOIN tracking_end b ON (b.piece, b.way) = (p.id, 1);

-- One frame errs much as the next does, so their guesses are averaged, not multiplied. Anything may be an 'object'.
INSERT INTO tracking_guess
SELECT g.piece, g.type, g.p / sightings,
       max(0.05, 0.999 * (1 - m.moving) * coalesce(m.stay_s / (m.stay_s + duration_s), 1)), m.top_speed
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
SELECT s.id, map_id, NULL, i.type, type_p, iif(moves, moves_p, 1 - moves_p), i.sightings, first_ns, last_ns,
       e.x, e.y, e.vx * moves, e.vy * moves,
       iif(moves, iif(e.t - away_t >= 1 + interval_s, e.t - away_t, 0), max(duration_s, interval_s))
FROM (SELECT m.piece, min(m.id) AS id, map_id, min(time_ns) AS first_ns, max(time_ns) AS last_ns,
             max(m.t) FILTER (WHERE pow(s.x - e.x, 2) + pow(s.y - e.y, 2) > pow(0.3 + 2 * e.jitter_m, 2)) AS away_t
      FROM tracking_member m JOIN sighting s USING (id)
      JOIN tracking_end e ON (e.piece, e.way) = (m.piece, 1) GROUP BY m.piece) s
JOIN tracking_map USING (map_id) JOIN inferred_tracking_thing i ON i.id = s.piece
JOIN tracking_end e ON (e.piece, e.way) = (s.piece, 1);
UPDATE sighting SET track_id = m.track_id
FROM (SELECT id, min(id) OVER (PARTITION BY piece) AS track_id FROM tracking_member) m WHERE m.id = sighting.id;
