-- What follows from a building's places: the ways between them, and the floor under their cupboards.

--map 15 setting = 'indoor'

-- Where two places meet, a passage connects them, unless it is a crack or likely a hole in the wall.
-- An opening between two hallways is a junction.
INSERT INTO connector (id, map_id, place1, place2, type, x, y, width_m)
SELECT b.id, b.map_id, min(a1.id, a2.id), max(a1.id, a2.id),
       CASE WHEN b.width_m < 2.2 AND door > 0.1 THEN 'door'
            WHEN a1.type = 'hallway' AND a2.type = 'hallway' THEN 'junction' ELSE 'opening' END,
       p.x, p.y, b.width_m
FROM (SELECT id, map_id, region1, region2, width_m,
             coalesce(sum(p * (label = 'door')), type = 'door') AS door,
             coalesce(sum(p * (label = 'wall')), type = 'wall') AS wall
      FROM map_in_hand JOIN passage USING (map_id) LEFT JOIN belief_passage_type USING (id) GROUP BY id) b
JOIN primitive p ON p.id = b.id JOIN primitive r1 ON r1.id = b.region1 JOIN primitive r2 ON r2.id = b.region2
JOIN inferred_place a1 ON a1.id = r1.place_id JOIN inferred_place a2 ON a2.id = r2.place_id
WHERE a1.id <> a2.id AND wall < max(door, 0.5) AND b.width_m > iif(door > 0.5, 0.35, 0.55)
GROUP BY b.map_id, p.x, p.y;

-- The two ways round a free-standing counter or screen are no doors.
UPDATE connector SET type = 'opening'
WHERE type = 'door' AND id IN (
  SELECT c.id FROM map_in_hand JOIN connector c USING (map_id) JOIN passage_jamb j ON j.passage_id = c.id
  JOIN connector other ON (other.place1, other.place2) = (c.place1, c.place2) AND other.id <> c.id
                      AND other.type = 'door'
  JOIN passage_jamb k ON k.passage_id = other.id AND k.obstacle_m = j.obstacle_m
  JOIN passage p ON p.id = c.id WHERE j.obstacle_m BETWEEN 1.5 AND 3 AND p.detour_m < 10 );

-- A doorway that was cut twice, or has a post in it, is one door.
DELETE FROM connector
WHERE map_id IN map_in_hand AND type = 'door' AND EXISTS (
  SELECT 1 FROM connector other
  WHERE (other.place1, other.place2, other.type) = (connector.place1, connector.place2, 'door')
    AND (other.width_m, other.id) > (connector.width_m, connector.id)
    AND pow(other.x - connector.x, 2) + pow(other.y - connector.y, 2) < 1);

-- A junction is also a point within one hallway from which it runs three ways or more. Of several near together, the roomiest counts.
WITH fork AS MATERIALIZED (
  SELECT r.id, r.map_id, p.place_id, p.x, p.y, r.clearance_m
  FROM map_in_hand JOIN region r USING (map_id) JOIN region_arm ON region_id = r.id
  JOIN primitive p ON p.id = r.id JOIN inferred_place here ON here.id = p.place_id
  JOIN region arm ON arm.id = reaches JOIN primitive far ON far.id = reaches JOIN inferred_place there ON there.id = far.place_id
  WHERE here.type = 'hallway' AND there.type = 'hallway'
  GROUP BY r.id HAVING count(*) >= 3 AND r.clearance_m > 0.8 * avg(arm.clearance_m))
INSERT INTO connector (id, map_id, place1, place2, type, x, y, width_m)
SELECT id, map_id, place_id, place_id, 'junction', x, y, 2 * clearance_m FROM fork
WHERE NOT EXISTS (SELECT 1 FROM fork o WHERE o.place_id = fork.place_id AND (o.clearance_m, o.id) > (fork.clearance_m, fork.id)
                                         AND pow(o.x - fork.x, 2) + pow(o.y - fork.y, 2) < pow(2 * o.clearance_m + 1, 2));

-- Each door is also an object, which belongs to the room rather than the hallway.
INSERT INTO object (map_id, type, place_id, x, y, yaw, width_m)
SELECT c.map_id, 'door', iif(p.type = 'room', place1, place2), c.x, c.y, yaw, c.width_m
FROM map_in_hand JOIN connector c USING (map_id) JOIN passage USING (id) JOIN inferred_place p ON p.id = place1
WHERE c.type = 'door';
UPDATE connector SET object_id = o.id
FROM (SELECT max(id) AS id, map_id, x, y FROM map_in_hand JOIN object USING (map_id) WHERE type = 'door' GROUP BY 2, 3, 4) o
WHERE (o.map_id, o.x, o.y) = (connector.map_id, connector.x, connector.y) AND type = 'door';
UPDATE primitive SET object_id = c.object_id FROM map_in_hand JOIN connector c USING (map_id) WHERE c.id = primitive.id;

-- A pocket is furniture if it is shallow, and stands within a place's box. Any other place must face much less of it, or
-- do so through more wall, and have no closer box round it. So thick walls, and cupboards back to back with no wall seen
-- between, stay out of both rooms.
WITH box AS MATERIALIZED (
  SELECT place_id, min(least_u) + 0.12 AS least_u, max(most_u) - 0.17 AS most_u,
         min(least_v) + 0.12 AS least_v, max(most_v) - 0.17 AS most_v
  FROM map_in_hand JOIN region USING (map_id) JOIN primitive USING (id) GROUP BY place_id HAVING sum(area_m2) > 2.5),
front AS MATERIALIZED (
  SELECT pocket_id, place_id, area_m2, sum(length_m) AS length_m, sum(length_m * gap_m) / sum(length_m) AS gap_m,
         sum(length_m / (0.1 + gap_m)) AS nearness,
         iif(u BETWEEN least_u AND most_u AND v BETWEEN least_v AND most_v,
             (most_u - least_u) * (most_v - least_v), NULL) AS box_m2
  FROM map_in_hand JOIN pocket USING (map_id) JOIN pocket_contact ON pocket_id = pocket.id
  JOIN primitive r ON r.id = region_id JOIN box USING (place_id) GROUP BY 1, 2)
UPDATE primitive SET place_id = own.place_id FROM front own
WHERE id = pocket_id AND box_m2 NOTNULL AND gap_m < 0.2 AND area_m2 < min(6, 1.1 * length_m)
  AND NOT EXISTS (
    SELECT 1 FROM front other WHERE other.pocket_id = own.pocket_id AND other.place_id <> own.place_id
      AND (own.nearness < other.nearness * iif(other.gap_m > own.gap_m + 0.04, 1, 3) OR other.box_m2 < own.box_m2 / 2));
