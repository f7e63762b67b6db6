-- What cameras say of a street's segments, from their appearance and a detector's scores.
--
-- `with_camera` labels each segment that was seen, and `without_camera` does the same from its outline alone. The ratio
-- of their beliefs is what the camera adds, and outdoor.sql takes it as evidence. So that model needs no camera to
-- learn or to run, and what an image merely repeats of the geometry does not count twice.

-- The types of outdoor.sql's segments.
CREATE OR REPLACE DOMAIN look_type AS (
  'street', 'pavement', 'parking', 'green', 'wall', 'fence', 'car', 'person', 'trunk', 'foliage', 'pole', 'other');
CREATE OR REPLACE VARIABLE appearance.type IN look_type;

-- A detector's best scores, under the labels of COCO, Pascal VOC and KITTI. Add a column for a label of your own.
DROP VIEW IF EXISTS look_score;
CREATE VIEW look_score AS
  SELECT primitive_id,
         max(score * (lower(label) IN ('car', 'van', 'truck', 'bus', 'vehicle'))) AS car,
         max(score * (lower(label) IN ('person', 'pedestrian', 'person_sitting', 'cyclist', 'rider'))) AS person,
         max(score * (lower(label) IN ('stop sign', 'traffic sign', 'traffic light', 'parking meter'))) AS sign
  FROM primitive_score GROUP BY primitive_id;

CREATE OR REPLACE TEMPLATE look_outline AS
  SELECT a.type, s.shape, min(s.height_m, 6) AS height, s.normal_z, s.middle_scattered, s.middle_linear,
         ln(1 + s.cluster_length_m) AS length, ln(1 + max(s.cluster_top_m, 0)) AS top
  FROM appearance a JOIN cloud_segment s ON s.id = a.primitive_id;

CREATE OR REPLACE TEMPLATE look_pixels AS SELECT type, colours, texture, haar, sift FROM appearance;

CREATE OR REPLACE TEMPLATE look_detected AS
  SELECT a.type, coalesce(d.car, 0) AS car, coalesce(d.person, 0) AS person, coalesce(d.sign, 0) AS sign
  FROM appearance a LEFT JOIN look_score d ON d.primitive_id = a.primitive_id;

CREATE OR REPLACE MODEL without_camera AS (look_outline);
CREATE OR REPLACE MODEL with_camera AS (look_outline, look_pixels, look_detected);

--map 18 setting = 'outdoor' AND id IN (SELECT map_id FROM appearance)
--simulate camera --count 80
--train UPDATE appearance SET type = a.type FROM annotation a WHERE a.primitive_id = appearance.primitive_id;
-- Both get the same priors, so that they differ by the camera alone.
--train LEARN without_camera WITH (standardise = 0, prior_variance = 0.3, l1 = 3, iterations = 200);
--train LEARN with_camera WITH (standardise = 0, prior_variance = 0.3, l1 = 3, iterations = 200);
--train UPDATE appearance SET type = NULL;

DELETE FROM camera_evidence WHERE primitive_id IN (SELECT id FROM map_in_hand JOIN primitive USING (map_id));
INFER without_camera WHERE appearance.map_id IN (SELECT m.map_id FROM map_in_hand m);
INSERT INTO camera_evidence
SELECT primitive_id, label, -ln(p + 0.002)
FROM map_in_hand JOIN appearance USING (map_id) JOIN belief_appearance_type USING (primitive_id);

-- The floor under each belief bounds what one image can say.
INFER with_camera WHERE appearance.map_id IN (SELECT m.map_id FROM map_in_hand m);
UPDATE camera_evidence SET log_ratio = log_ratio + ln(b.p + 0.002)
FROM map_in_hand JOIN appearance USING (map_id) JOIN belief_appearance_type b USING (primitive_id)
WHERE (camera_evidence.primitive_id, camera_evidence.type) = (b.primitive_id, b.label);
