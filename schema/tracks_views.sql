-- Tracks in plain terms, and each thing's worth as a landmark. docs/tracking.md shows them in use.

-- The way of each thing that moved. Join a track's rows in the order of time.
CREATE VIEW IF NOT EXISTS track_path AS
  SELECT t.id AS track_id, t.map_id, t.object_id, t.type, (s.time_ns - t.first_ns) / 1e9 AS time_s, s.x, s.y
  FROM track t JOIN sighting s ON s.track_id = t.id WHERE t.moves_p > 0.5 AND t.sightings > 2;

-- What a moving thing left behind in the frames that it passed through. It is no part of the final map.
CREATE VIEW IF NOT EXISTS departed_primitive AS
  SELECT p.primitive_id AS id, t.map_id
  FROM track t JOIN sighting s ON s.track_id = t.id JOIN sighting_part p ON p.sighting_id = s.id
  WHERE t.moves_p > 0.5 AND (t.object_id IS NULL OR s.time_ns < t.last_ns);

-- `worth` is the probability that a thing is still where it was last seen, `span_s` later. Half of all stays end within
-- the type's `stay_s`, and the longer one has lasted, the longer it is likely to go on.
CREATE VIEW IF NOT EXISTS landmark AS
  WITH thing AS (
    SELECT o.map_id, o.id AS object_id, t.id AS track_id, l.type, coalesce(l.type_p, 1) AS type_p,
           p.type AS place_type, o.x, o.y, t.moves_p, t.rest_s
    FROM object o JOIN typed_object l ON l.id = o.id LEFT JOIN typed_place p ON p.id = o.place_id
    LEFT JOIN track t ON t.object_id = o.id
    UNION ALL
    SELECT map_id, NULL, id, type, type_p, NULL, x, y, moves_p, rest_s FROM track WHERE object_id IS NULL)
  SELECT map_id, object_id, track_id, thing.type, x, y, span_s,
         iif(rest_s IS NULL, 1 - m.moving, iif(moves_p > 0.5 AND rest_s > 0, 1, 1 - moves_p))
         * (type_p * coalesce(1 - span_s / (m.stay_s + coalesce(rest_s, 0) + span_s), 1)
            + (1 - type_p) * coalesce(1 - span_s / (min(coalesce(m.stay_s, 9e999), other.stay_s) + span_s), 1)) AS worth
  FROM thing
  JOIN mobility m ON (m.type, m.place_type) = (
    SELECT type, place_type FROM mobility WHERE type IN (thing.type, 'object') AND place_type IN (thing.place_type, '')
    ORDER BY type = 'object', place_type = '' LIMIT 1)
  JOIN mobility other ON (other.type, other.place_type) = ('object', '')
  CROSS JOIN landmark_span;
