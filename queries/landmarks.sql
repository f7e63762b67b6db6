-- Finds the landmarks in a map's coloured clouds, and describes each by a terrain spatiogram: where each colour is.
-- Lengths are in voxels, so the same rules serve a table top, a room and a street.

--map 80 id IN (SELECT map_id FROM spatiogram_request)

DELETE FROM terrain_landmark WHERE map_id IN map_in_hand;

-- A glimpse is a lump that stands by itself in one cloud, and is too short for a wall.
-- People, and whatever was seen to move, do not stay put.
DROP TABLE IF EXISTS temp.glimpse;
CREATE TEMP TABLE glimpse (
  id INTEGER PRIMARY KEY, map_id, voxel_m, x, y, size_m, points, voxels, bottom_m, side, landmark_id, stride);
INSERT INTO glimpse
SELECT cluster, s.map_id, voxel_m, sum(voxels * s.x) / sum(voxels), sum(voxels * s.y) / sum(voxels), cluster_length_m,
       sum(s.points), sum(voxels), cluster_bottom_m,
       coalesce(CAST(atan2(sensor_y - avg(s.y), sensor_x - avg(s.x)) / (pi() / 2) + 4.5 AS INTEGER) % 4, 0),
       cluster, 1
FROM map_in_hand JOIN cloud_segment s USING (map_id) JOIN cloud c ON c.id = cloud_id
JOIN primitive p ON p.id = s.id LEFT JOIN object o ON o.id = p.object_id
WHERE cluster NOTNULL AND red NOTNULL AND cluster_length_m < 60 * voxel_m
  AND s.id NOT IN (SELECT primitive_id FROM track JOIN sighting g ON g.track_id = track.id
                   JOIN sighting_part ON sighting_id = g.id WHERE moves_p > 0.5)
GROUP BY cluster HAVING total(voxels * (o.type IS 'person')) < sum(voxels) / 2;

-- Glimpses that overlap, seen from above, are of one landmark. It must stand on the ground, and be more than a scrap.
UPDATE glimpse SET landmark_id = component
FROM connected_components((
  SELECT graph(a, b)
  FROM neighbours_within((SELECT points(id, x, y, 1e4 * map_id) FROM glimpse), (SELECT 52 * max(voxel_m) FROM glimpse))
  CROSS JOIN glimpse g ON g.id = a CROSS JOIN glimpse h ON h.id = b
  WHERE distance < 0.4 * (g.size_m + h.size_m) + 4 * g.voxel_m))
WHERE id = node;
DELETE FROM glimpse WHERE landmark_id IN (
  SELECT landmark_id FROM glimpse GROUP BY 1
  HAVING max(voxels) < 60 OR min(bottom_m / voxel_m) > 15 OR max(max(x) - min(x), max(y) - min(y)) > 60 * max(voxel_m));

-- About 800 points of each side, each weighted by the surface that it stands for.
-- Light changes a colour's brightness Y more than its shares r and g of red and green, so those get the finer bins.
-- The 8s keep the noise of dark points from passing for colour. A little dither shares a colour that lies on the edge
-- of a bin between both. Grey is in the middle of a bin.
UPDATE glimpse SET stride = seen.points / 800 + 1
FROM (SELECT id, sum(points) OVER (PARTITION BY landmark_id, side) AS points FROM glimpse) seen
WHERE seen.id = glimpse.id;
DROP TABLE IF EXISTS temp.speck;
CREATE TEMP TABLE speck AS
  WITH sample AS MATERIALIZED (
    SELECT landmark_id, side, p.x, p.y, p.z, s.z - height_m AS ground_z, 1.0 * s.voxels / s.points AS weight,
           number AS n, p.red, p.green, p.blue
    FROM map_in_hand CROSS JOIN cloud_segment s USING (map_id) CROSS JOIN glimpse g ON g.id = s.cluster
    CROSS JOIN cloud_point p ON p.segment_id = s.id
    WHERE number * 2654435761 / 1024 % stride = 0)
  SELECT *,
         CAST(16 * (red + 8.0) / (red + green + blue + 24) + 1.17 + (n * 7919 % 101 - 50) / 125.0 AS INTEGER)
         + 100 * CAST(16 * (green + 8.0) / (red + green + blue + 24) + 1.17
                      + (n * 104729 % 103 - 51) / 127.0 AS INTEGER)
         + 10000 * CAST(log2(1 + (0.299 * red + 0.587 * green + 0.114 * blue) / 16) / 2 + 0.5
                        + (n * 1299709 % 107 - 53) / 107.0 AS INTEGER) AS bin
  FROM sample;

-- The origin is under the middle of its extent, which depends less on the side that was seen than the centroid does.
DROP TABLE IF EXISTS temp.footprint;
CREATE TEMP TABLE footprint (landmark_id INTEGER PRIMARY KEY, x0, y0, z0, width_m, height_m);
INSERT INTO footprint
SELECT landmark_id, (2 * min(x) + 2 * max(x) + min(x + y) + max(x + y) + min(x - y) + max(x - y)) / 8,
       (2 * min(y) + 2 * max(y) + min(x + y) + max(x + y) - min(x - y) - max(x - y)) / 8, avg(ground_z),
       max(max(x) - min(x), max(y) - min(y)), max(z) - avg(ground_z)
FROM speck GROUP BY landmark_id;

-- 'fused' gives each colour a Gaussian for each side, 'em' fits up to three to all its points, and 'single' one.
-- Two robots do not put the origin in quite the same spot, so the Gaussians are widened.
INSERT INTO terrain_landmark (id, map_id, x, y, z, width_m, height_m, views, spatiogram)
SELECT landmark_id, map_id, x0, y0, z0, width_m, height_m, sum(sides),
       spatiogram_smooth(spatiogram_fuse(part, surface), (width_m + height_m) / 20, 0.002)
FROM (SELECT landmark_id, map_id, count(DISTINCT s.side) AS sides, sqrt(sum(weight)) AS surface,
             spatiogram(bin, s.x - x0, s.y - y0, z - z0, weight, iif(mixture = 'em', 3, 1)) AS part
      FROM speck s JOIN footprint USING (landmark_id) JOIN (SELECT id, map_id FROM glimpse) ON id = landmark_id
      JOIN spatiogram_request USING (map_id)
      GROUP BY landmark_id, iif(mixture = 'fused', s.side, 0))
JOIN footprint USING (landmark_id) GROUP BY landmark_id;

-- A map of clouds alone has no rooms, so the nearest firm evidence stands in for a place's category.
UPDATE terrain_landmark SET category = near.category
FROM (SELECT l.id, e.category, min(pow(e.x - l.x, 2) + pow(e.y - l.y, 2)) AS squared_m2
      FROM map_in_hand JOIN terrain_landmark l USING (map_id) JOIN category_evidence e USING (map_id)
      WHERE likelihood > 0.7 GROUP BY l.id) near
WHERE near.id = terrain_landmark.id AND squared_m2 < 9;
