-- Adds the places and objects of `rsmap map`'s maps to the tables of parts.sql. A part has its object's id, or minus
-- its place's. What people said is a label, and what classifiers said is a score. Parts that are there already stay,
-- with any labels that you gave them.

.read parts.sql

INSERT OR IGNORE INTO scene_part (id, map_id, kind, label, length, width)
SELECT -id, p.map_id, 'place', c.category, sqrt(area_m2), sqrt(area_m2)
FROM place p LEFT JOIN place_category c USING (id);

INSERT OR IGNORE INTO scene_part (id, map_id, kind, label, length, height)
SELECT id, o.map_id, 'object', iif(frames > 0, NULL, type), nullif(width_m, 0), nullif(height_m, 0)
FROM object o LEFT JOIN spotted_object ON object_id = id;

INSERT OR IGNORE INTO scene_link
SELECT -place_id, id FROM object WHERE place_id IS NOT NULL
UNION SELECT -place1, -place2 FROM connector WHERE place1 <> place2
UNION SELECT a, b FROM neighbours_within((SELECT points(id, x, y, 1e4 * place_id) FROM object), 1) WHERE a < b;

REPLACE INTO scene_part_score
SELECT -place_id, category, p FROM place_scene WHERE p > 0.001
UNION ALL
SELECT object_id, d.label, sum(score) / sum(sum(score)) OVER (PARTITION BY object_id)
FROM object_spot s JOIN primitive USING (id) JOIN camera_detection d ON d.id = s.detection_id
WHERE object_id IS NOT NULL AND score > 0 GROUP BY 1, 2;
