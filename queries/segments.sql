-- Labels a cloud's segments with your own classes. It ships without weights:
--
--   rsmap train labelled.xyz --model segments -o mine.sql
--   rsmap map new.xyz --model mine.sql -o new.db --export new.ply

-- The classes are put in below: those of the labelled clouds, and from then on those that have weights.
CREATE OR REPLACE DOMAIN segment_class AS ('none');
CREATE OR REPLACE VARIABLE cloud_segment.type IN segment_class;

--include segment_templates.sql

-- With one sensor throughout, the density of its points tells something too.
CREATE OR REPLACE TEMPLATE segment_setting AS
  SELECT type, wide_linear, wide_planar, wide_scattered, wide_level, wide_upright,
    ln(1 + column_run_m) AS run, ln(1 + neighbours) AS density
  FROM cloud_segment;

-- Neighbours tend to agree, the more so the better they fit together. All classes share these few weights, which one
-- labelled cloud is enough for. With many clouds, try segment_links too, which has weights for each pair of classes.
CREATE OR REPLACE TEMPLATE segments_agree AS
  SELECT a.type = b.type AS same, (a.type = b.type) * l.gap_m AS gap, (a.type = b.type) * l.contact AS contact,
    (a.type = b.type) * l.parallel AS parallel, (a.type = b.type) * l.offset_m AS apart,
    (a.type = b.type) * l.unlike AS unlike
  FROM cloud_link l JOIN cloud_segment a ON a.id = l.a JOIN cloud_segment b ON b.id = l.b;

-- The same across gaps, as between the parts of a wall with windows, or of a pole behind leaves. The table holds the
-- latest run only. Its measures are 1 for a perfect match, and fall towards 0.
DROP TABLE IF EXISTS segment_pair;
CREATE TABLE segment_pair (a INTEGER, b INTEGER, near, coplanar, stacked, alike, PRIMARY KEY (a, b)) WITHOUT ROWID;
CREATE OR REPLACE TEMPLATE pairs_agree AS
  SELECT a.type = b.type AS same, (a.type = b.type) * p.near AS near, (a.type = b.type) * p.coplanar AS coplanar,
    (a.type = b.type) * p.stacked AS stacked, (a.type = b.type) * p.alike AS alike
  FROM segment_pair p JOIN cloud_segment a ON a.id = p.a JOIN cloud_segment b ON b.id = p.b;

CREATE OR REPLACE MODEL segments AS (segment_shape, segment_setting, segments_agree, pairs_agree);

--map 20 id IN (SELECT map_id FROM cloud)

-- Each segment above the ground is paired with the 12 nearest. Giving each cloud its own height keeps them apart.
-- Lengths are scaled to be metres at the outdoor size of voxel.
WITH pair AS (
  SELECT DISTINCT min(a, b) AS a, max(a, b) AS b FROM nearest_neighbours((
    SELECT points(id, x, y, z + 1e6 * cloud_id) FROM cloud_segment WHERE map_id IN map_in_hand AND shape <> 'ground'), 12)),
apart AS (
  SELECT p.a, p.b, (b.x - a.x) * 0.15 / voxel_m AS x, (b.y - a.y) * 0.15 / voxel_m AS y, (b.z - a.z) * 0.15 / voxel_m AS z
  FROM pair p JOIN cloud_segment a ON a.id = p.a JOIN cloud_segment b ON b.id = p.b AND b.cloud_id = a.cloud_id
  JOIN cloud c ON c.id = a.cloud_id)
INSERT OR REPLACE INTO segment_pair
SELECT a.id, b.id, 1 / (1 + sqrt(o.x * o.x + o.y * o.y + o.z * o.z)),
  exp(-4 * abs(o.x * a.normal_x + o.y * a.normal_y + o.z * a.normal_z)
      - 4 * abs(o.x * b.normal_x + o.y * b.normal_y + o.z * b.normal_z)),
  exp(-2 * sqrt(o.x * o.x + o.y * o.y)),
  exp(-4 * abs(a.coarse_scattered - b.coarse_scattered) - 2 * abs(a.middle_linear - b.middle_linear))
FROM apart o JOIN cloud_segment a ON a.id = o.a JOIN cloud_segment b ON b.id = o.b
WHERE o.x * o.x + o.y * o.y + o.z * o.z < 8 * 8;

--train UPDATE cloud_segment SET type = coalesce(type, (SELECT type FROM annotation WHERE primitive_id = id));
--train CREATE OR REPLACE DOMAIN segment_class AS SELECT DISTINCT type FROM cloud_segment WHERE type NOTNULL ORDER BY 1;
--train LEARN segments WHERE map_id IN map_in_hand WITH (prior_variance = 0.1);

CREATE OR REPLACE DOMAIN segment_class AS
  SELECT DISTINCT labels ->> 0 FROM rs_weight WHERE (model, template) = ('segments', 'segment_shape') ORDER BY 1;
INFER segments WHERE map_id IN map_in_hand WITH (beliefs = 'best', method = 'bp', tolerance = 1e-3);

-- Nearby segments of one class make an object, unless the class is one of the ground or they come to a mere speck.
DROP TABLE IF EXISTS temp.segment_part;
CREATE TEMP TABLE segment_part (id INTEGER PRIMARY KEY, object_id INTEGER);
WITH
  labelled AS NOT MATERIALIZED (SELECT * FROM inferred_cloud_segment WHERE map_id IN map_in_hand),
  ground_class AS (SELECT type FROM labelled GROUP BY type HAVING sum(voxels * (shape = 'ground')) > sum(voxels) / 2),
  part AS (
    SELECT node, component, sum(s.voxels) OVER (PARTITION BY component) AS voxels
    FROM connected_components((
      SELECT graph(a.id, b.id)
      FROM labelled a JOIN cloud c ON c.id = a.cloud_id
      LEFT JOIN cloud_link l ON l.a = a.id AND l.gap_m < 8 * c.voxel_m
      LEFT JOIN inferred_cloud_segment b ON b.id = l.b AND b.type = a.type
      WHERE a.type NOT IN ground_class))
    JOIN cloud_segment s ON s.id = node)
INSERT INTO segment_part
SELECT node, (SELECT coalesce(max(id), 0) FROM object) + dense_rank() OVER (ORDER BY component)
FROM part WHERE voxels >= 8;

DELETE FROM object WHERE id IN (SELECT object_id FROM primitive WHERE kind = 'cloud_segment' AND map_id IN map_in_hand);
INSERT INTO object (id, map_id, type, x, y)
SELECT p.object_id, s.map_id, s.type, sum(s.x * s.voxels) / sum(s.voxels), sum(s.y * s.voxels) / sum(s.voxels)
FROM segment_part p JOIN inferred_cloud_segment s USING (id) GROUP BY p.object_id;
UPDATE primitive SET object_id = (SELECT object_id FROM segment_part p WHERE p.id = primitive.id)
WHERE kind = 'cloud_segment' AND map_id IN map_in_hand;
DROP TABLE segment_part;
