-- A sequence of clouds becomes one map: of each track's objects one is kept, and `sighting` still has them all.
-- A still thing keeps its fullest view. One that moves is where the last frame has it, or where it came to rest, and
-- is left out if it has driven off.

--map 72 setting = 'outdoor' AND (SELECT count(time_ns) FROM cloud WHERE map_id = map.id) > 1
-- A scrap that shows for a frame or two beside something that moves, such as a car's roof, went with it.
WITH glimpse AS MATERIALIZED (
  SELECT s.id, s.x, s.y, 1e4 * f.id AS layer, track_id, t.sightings, moves_p,
         iif(abs(vx) + abs(vy) > 3, 4, 0.7) AS reach_m
  FROM tracking_frame f CROSS JOIN sighting s USING (map_id, time_ns) CROSS JOIN track t ON t.id = track_id),
scrap AS MATERIALIZED (
  SELECT own.track_id, max(mover.moves_p) AS moves_p
  FROM nearest_neighbours((SELECT points(id, x, y, layer) FROM glimpse WHERE sightings > 2 AND moves_p > 0.5), 1,
                          (SELECT points(id, x, y, layer) FROM glimpse WHERE sightings <= 2 AND moves_p <= 0.5))
  JOIN glimpse own ON own.id = +a JOIN glimpse mover ON mover.id = +b WHERE distance < mover.reach_m GROUP BY 1)
UPDATE track SET moves_p = scrap.moves_p, rest_s = 0 FROM scrap WHERE track.id = track_id;

DROP TABLE IF EXISTS temp.tracking_body;
CREATE TEMP TABLE tracking_body (
  track_id INTEGER PRIMARY KEY, object_id INTEGER, map_id, type, is_still, voxels, heir INTEGER);
INSERT INTO tracking_body
SELECT track_id, source_id, map_id, type, is_still, voxels, source_id
FROM (SELECT track_id, source_id, t.map_id, t.type, moves_p <= 0.5 AS is_still, voxels,
             max(iif(moves_p > 0.5, time_ns, voxels))
      FROM track t CROSS JOIN sighting s ON track_id = t.id CROSS JOIN outdoor_object body ON body.id = source_id
      WHERE t.map_id IN map_in_hand
        AND (moves_p <= 0.5 OR rest_s > 0 OR last_ns = (SELECT max(time_ns) FROM sighting WHERE map_id = t.map_id))
      GROUP BY track_id);

-- A still thing that was long out of sight, or was cut up differently, has several tracks. A body that lies within a
-- larger one of its type is part of that, and one that was seen only once, of any type. Each joins only one, so that a
-- row of parked cars does not run together.
WITH still AS MATERIALIZED (
  SELECT b.object_id AS id, b.map_id, b.type, b.voxels, o.x, o.y, o.yaw, length_m, breadth_m,
         (SELECT sightings = 1 FROM track WHERE track.id = track_id) AS is_glimpse
  FROM tracking_body b CROSS JOIN object o ON o.id = object_id CROSS JOIN outdoor_object body ON body.id = o.id
  WHERE is_still),
inside AS MATERIALIZED (
  SELECT a, b, max(large.voxels)
  FROM nearest_neighbours((SELECT points(id, x, y, 1e4 * map_id) FROM still), 24)
  JOIN still small ON small.id = +a JOIN still large ON large.id = +b
  WHERE small.map_id = large.map_id AND (small.type = large.type OR small.is_glimpse > large.is_glimpse)
    AND (NOT small.is_glimpse, small.voxels, small.id) < (NOT large.is_glimpse, large.voxels, large.id)
    AND abs((small.x - large.x) * cos(large.yaw) + (small.y - large.y) * sin(large.yaw)) < large.length_m / 2 + 0.25
    AND abs((small.y - large.y) * cos(large.yaw) - (small.x - large.x) * sin(large.yaw)) < large.breadth_m / 2 + 0.25
    AND NOT EXISTS (SELECT 1 FROM outdoor_object p, outdoor_object q
                    WHERE p.id = a AND q.id = b AND p.cloud_id = q.cloud_id)
  GROUP BY a),
family AS MATERIALIZED (
  SELECT id, first_value(id) OVER (PARTITION BY component ORDER BY is_glimpse, voxels DESC, id DESC) AS largest
  FROM connected_components((SELECT graph(a, b) FROM inside)) JOIN still ON id = +node)
UPDATE tracking_body SET heir = largest FROM family WHERE object_id = family.id;

UPDATE track SET object_id = heir FROM tracking_body WHERE track_id = track.id;

-- An object that the user has given a type stays as it is.
DROP TABLE IF EXISTS temp.tracking_spent;
CREATE TEMP TABLE tracking_spent (id INTEGER PRIMARY KEY, heir INTEGER);
INSERT INTO tracking_spent
SELECT source_id, iif(is_still, heir, NULL)
FROM sighting s CROSS JOIN object o ON o.id = source_id LEFT JOIN tracking_body USING (track_id)
WHERE s.map_id IN map_in_hand AND source_id IS NOT heir AND o.type ISNULL;
UPDATE primitive SET object_id = heir FROM tracking_spent s WHERE s.id = object_id;
DELETE FROM object WHERE id IN (SELECT id FROM tracking_spent);
DELETE FROM outdoor_object WHERE id IN (SELECT id FROM tracking_spent);
DELETE FROM inferred_object WHERE id IN (SELECT id FROM tracking_spent);

-- A track knows its type better than any one frame. Its segments follow where that overturns them.
WITH overturned AS MATERIALIZED (
  SELECT given.id, t.type, t.type_p
  FROM track t CROSS JOIN sighting s ON s.track_id = t.id CROSS JOIN sighting_part p ON p.sighting_id = s.id
  CROSS JOIN cloud_segment given ON given.id = p.primitive_id
  WHERE t.map_id IN map_in_hand AND s.type <> t.type AND t.type <> 'tree' AND s.guesses NOTNULL AND given.type ISNULL)
UPDATE inferred_cloud_segment SET type = iif(o.type = 'object', 'other', o.type), type_p = o.type_p
FROM overturned o WHERE inferred_cloud_segment.id = o.id;
WITH kept AS MATERIALIZED (
  SELECT o.id, t.type, t.type_p
  FROM tracking_body b CROSS JOIN track t ON t.id = b.track_id CROSS JOIN object o ON o.id = b.object_id
  WHERE o.type ISNULL)
UPDATE inferred_object SET type = iif(k.type = 'object', 'other', k.type), type_p = k.type_p
FROM kept k WHERE inferred_object.id = k.id;
DELETE FROM belief_object_type WHERE id IN (SELECT source_id FROM sighting WHERE map_id IN map_in_hand);
