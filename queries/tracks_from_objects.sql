-- In a sequence of clouds, outdoor.sql finds the objects of each frame. Here they become sightings for tracks.sql.

--map 68 setting = 'outdoor' AND (SELECT count(time_ns) FROM cloud WHERE map_id = map.id) > 1
-- A model that replaces outdoor.sql may infer no object's type. INFER rebuilds these two when one does.
CREATE TABLE IF NOT EXISTS inferred_object (id INTEGER PRIMARY KEY, type, type_p);
CREATE TABLE IF NOT EXISTS belief_object_type (id INTEGER, label, p);
INSERT OR IGNORE INTO rs_result VALUES ('inferred_object', 'object', ''), ('belief_object_type', 'object.type', '');

DELETE FROM sighting_part WHERE sighting_id IN (SELECT id FROM sighting WHERE map_id IN map_in_hand);
DELETE FROM sighting WHERE map_id IN map_in_hand;

-- The look is a camera's histogram of colours, or else the points' own mean colour.
INSERT INTO sighting (map_id, time_ns, x, y, length_m, width_m, height_m, type, guesses, seen_through, look, source_id)
WITH part AS MATERIALIZED (
  SELECT object_id, cloud_id, total(gone) / (total(gone + stayed) + 2) AS seen_through,
         sum(points * red) / sum(points) AS red, sum(points * green) / sum(points) AS green,
         sum(points * blue) / sum(points) AS blue
  FROM cloud_segment s CROSS JOIN primitive USING (id) LEFT JOIN cloud_fate ON segment_id = id
  WHERE s.map_id IN map_in_hand AND object_id NOTNULL GROUP BY 1),
palette AS MATERIALIZED (
  SELECT object_id, json_group_array(pixels) AS look
  FROM (SELECT object_id, key, round(sum(pixels * value), 1) AS pixels
        FROM appearance a CROSS JOIN primitive p ON p.id = primitive_id, json_each(a.palette)
        WHERE a.map_id IN map_in_hand GROUP BY 1, 2 ORDER BY 1, 2)
  GROUP BY 1)
SELECT o.map_id, time_ns, o.x, o.y, length_m, breadth_m, max(0, top_m), coalesce(o.type, i.type),
       (SELECT json_group_object(label, round(p, 3)) FROM belief_object_type b
        WHERE b.id = o.id AND p > 0.001 AND o.type ISNULL HAVING count(*)),
       iif(sensor_x ISNULL, NULL, seen_through),
       iif(EXISTS (SELECT 1 FROM appearance WHERE map_id = o.map_id), look,
           iif(red ISNULL, NULL, json_array(red, green, blue, 255 - red, 255 - green, 255 - blue))), o.id
FROM part CROSS JOIN object o ON o.id = object_id CROSS JOIN cloud ON cloud.id = part.cloud_id
LEFT JOIN outdoor_object body ON body.id = o.id LEFT JOIN inferred_object i ON i.id = o.id
LEFT JOIN palette USING (object_id)
WHERE time_ns NOTNULL ORDER BY o.map_id, time_ns, o.id;

INSERT INTO sighting_part
SELECT p.id, s.id FROM sighting s CROSS JOIN primitive p ON p.object_id = s.source_id WHERE s.map_id IN map_in_hand;
