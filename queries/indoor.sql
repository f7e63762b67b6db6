-- The indoor model: from a map's Voronoi graph to its rooms, hallways and doors. schema.sql explains the columns.
--
--   1. `doorways` labels every passage and region from the geometry around it.
--   2. Regions that surely belong together form parts, and `merging` joins parts by their shapes, in a few rounds.
--   3. The parts become places, which `place_types` labels. Passages between them become connectors.
--
-- The weights are learned by boosting, which finds thresholds on the items and their conjunctions. So an item needs no
-- scaling, but a ratio or a difference that matters has to be written out.
-- `rsmap train` runs this file with the lines that begin "--train" switched on.

CREATE OR REPLACE DOMAIN place_type AS ('room', 'hallway', 'outside');
-- A 'wall' is a hole in a wall, such as glass; 'furniture' and 'open' passages lie within one place.
CREATE OR REPLACE DOMAIN passage_type AS ('open', 'furniture', 'door', 'wall');

CREATE OR REPLACE VARIABLE region.type IN place_type;
CREATE OR REPLACE VARIABLE passage.type IN passage_type;
CREATE OR REPLACE VARIABLE place.type IN place_type;

-- Working tables, which hold the latest run only.
DROP TABLE IF EXISTS indoor_map;
CREATE TABLE indoor_map (map_id INTEGER PRIMARY KEY, usual_door_m DEFAULT 1);

-- A part is a group of regions in one round of merging. Its measures are theirs, summed or averaged by area.
-- `doors` is the expected number of its doors, and `exits_m` the width of all its passages.
DROP TABLE IF EXISTS indoor_part;
CREATE TABLE indoor_part (
  round INTEGER, id INTEGER, map_id INTEGER, place_id INTEGER, true_place INTEGER,
  regions, area_m2, outline_m, frontier_m, clearance_m, x, y, var_x, var_y, cov_xy,
  hallway, outside, clutter, unseen, view_m2, view_length_m, view_width_m, doors, hallway_doors, exits_m,
  -- The sides of the rectangle that has the same spread.
  length_m AS (sqrt(6 * (var_x + var_y + sqrt(pow(var_x - var_y, 2) + 4 * cov_xy * cov_xy)))) STORED,
  breadth_m AS (12 * sqrt(var_x * var_y - cov_xy * cov_xy) / length_m) STORED,
  PRIMARY KEY (id, round));
CREATE INDEX indoor_part_by_place ON indoor_part (place_id);

-- What lies between a part and a larger one. Each `_p` sums up how likely its passages are to divide places;
-- `rival_p` is the lowest on part1's other borders, and `entrances` count doors to hallways elsewhere.
DROP TABLE IF EXISTS indoor_border;
CREATE TABLE indoor_border (
  round INTEGER, part1 INTEGER, part2 INTEGER, divides INTEGER,
  passages, open_m, widest_m, wall_m, mean_p, least_p, most_p, door_p, rival_p,
  sight, joint_fill, roughness, entrances1, entrances2,
  PRIMARY KEY (round, part1, part2));
CREATE OR REPLACE VARIABLE indoor_border.divides BOOLEAN;

------------------------------------------------------------------------------------------------------------------------
-- 1. Doorways

-- Narrow gaps to the square metre. In a crowded scan, such a gap is much less often a door.
DROP VIEW IF EXISTS indoor_crowding;
CREATE VIEW indoor_crowding AS
  SELECT map_id,
         (SELECT count(*) FROM passage p WHERE p.map_id = r.map_id AND p.width_m < 0.65) / sum(r.area_m2) AS crowding
  FROM region r GROUP BY map_id;

-- Items that end in 1 and 2 belong to the passage's two sides, or to its two jambs.
CREATE OR REPLACE TEMPLATE passage_shape AS
  SELECT p.type, p.bypassed, p.narrowest, p.width_m, p.skew, p.wall_skew, p.clutter, p.line_wall, p.wall_on_cut,
         p.unseen, p.detour_m, c.crowding, p.clearance_m / (p.width_m + 0.1) AS room_at_middle,

         s.basin_m2 AS basin1, t.basin_m2 AS basin2, s.depth_m AS depth1, t.depth_m AS depth2,
         s.basin_clearance_m / (p.width_m + 0.1) AS widening1, t.basin_clearance_m / (p.width_m + 0.1) AS widening2,
         s.view_m2 AS view1, t.view_m2 AS view2, s.view_through AS through1, t.view_through AS through2,
         min(s.near_breadth_m, t.near_breadth_m) / (p.width_m + 0.1) AS least_near_breadth,
         max(s.near_breadth_m, t.near_breadth_m) / (p.width_m + 0.1) AS most_near_breadth,
         min(s.mid_breadth_m, t.mid_breadth_m) / (p.width_m + 0.1) AS least_mid_breadth,
         max(s.mid_breadth_m, t.mid_breadth_m) / (p.width_m + 0.1) AS most_mid_breadth,
         min(s.far_breadth_m, t.far_breadth_m) AS least_far_breadth,
         max(s.far_breadth_m, t.far_breadth_m) AS most_far_breadth,
         min(s.shoulder_m, t.shoulder_m) AS least_shoulder, max(s.shoulder_m, t.shoulder_m) AS most_shoulder,
         min(s.clearance_m, t.clearance_m) / (p.width_m + 0.1) AS least_clearance,
         max(s.clearance_m, t.clearance_m) / (p.width_m + 0.1) AS most_clearance,
         min(s.bare_depth_m, t.bare_depth_m) AS bare_depth, min(s.bare_breadth_m, t.bare_breadth_m) AS bare_breadth,
         (s.bare_breadth_m + t.bare_breadth_m) / (s.mid_breadth_m + t.mid_breadth_m + 0.2) AS furniture_beside,
         max(s.view_through, t.view_through) AS most_through, s.clutter + t.clutter AS clutter_around,

         j.near_wall AS near_wall1, k.near_wall AS near_wall2, j.mid_wall AS mid_wall1, k.mid_wall AS mid_wall2,
         j.far_wall AS far_wall1, k.far_wall AS far_wall2, j.solid_m AS solid1, k.solid_m AS solid2,
         j.thickness_m AS thickness1, k.thickness_m AS thickness2,
         j.cross_wall_least AS least_cross1, k.cross_wall_least AS least_cross2,
         j.cross_wall_most AS most_cross1, k.cross_wall_most AS most_cross2,
         j.near_floor AS near_floor1, k.near_floor AS near_floor2, j.far_floor AS far_floor1, k.far_floor AS far_floor2,
         min(j.seen, k.seen) AS seen, min(j.obstacle_m, k.obstacle_m) AS obstacle_m
  FROM passage p JOIN indoor_crowding c ON c.map_id = p.map_id
  JOIN passage_side s ON s.passage_id = p.id AND s.side = 1 JOIN passage_side t ON t.passage_id = p.id AND t.side = 2
  JOIN passage_jamb j ON j.passage_id = p.id AND j.jamb = 1 JOIN passage_jamb k ON k.passage_id = p.id AND k.jamb = 2;

CREATE OR REPLACE TEMPLATE region_shape AS
  SELECT r.type, r.area_m2, r.clearance_m, r.clutter, r.unseen, r.view_m2, r.view_length_m, r.view_width_m,
         r.view_walled, r.view_length_m / (r.view_width_m + 0.1) AS view_elongation,
         r.frontier_m / (r.wall_m + r.frontier_m + 0.01) AS frontier
  FROM region r;

-- A hallway does not turn into a room without a door.
CREATE OR REPLACE TEMPLATE either_side AS
  SELECT p.type, a.type, b.type, p.width_m
  FROM passage p JOIN region a ON a.id = p.region1 JOIN region b ON b.id = p.region2;

CREATE OR REPLACE MODEL doorways AS (passage_shape, region_shape, either_side);

------------------------------------------------------------------------------------------------------------------------
-- 2. Merging

CREATE OR REPLACE TEMPLATE border_shape AS
  SELECT e.divides, e.mean_p, e.least_p, e.most_p, e.door_p, e.passages, e.sight, e.open_m, e.wall_m, e.roughness,
         e.joint_fill, e.entrances1, e.entrances2, c.crowding, e.mean_p - e.rival_p AS over_rival,
         abs(ln((e.widest_m + 0.05) / m.usual_door_m)) AS unusual_width,
         e.open_m / (e.open_m + e.wall_m + 0.01) AS open_share,
         e.open_m / (a.outline_m + a.exits_m + 0.1) AS outline_share,
         e.widest_m / (2 * a.clearance_m) AS narrowing1, e.widest_m / (2 * b.clearance_m) AS narrowing2,
         a.area_m2 AS area1, b.area_m2 AS area2, a.breadth_m AS breadth1,
         a.area_m2 / (a.length_m * a.breadth_m) AS fill1,
         e.joint_fill - b.area_m2 / (b.length_m * b.breadth_m) AS fill_gain,
         a.hallway AS hallway1, b.hallway AS hallway2, abs(a.hallway - b.hallway) AS hallway_gap,
         a.outside AS outside1, b.outside AS outside2, abs(a.outside - b.outside) AS outside_gap,
         a.doors - e.door_p AS other_doors1, b.doors - e.door_p AS other_doors2,
         min(e.entrances1, e.entrances2, 1) * min(a.area_m2 / 8, 1) * (1 - a.hallway) * (1 - b.hallway) AS two_rooms,
         a.frontier_m / (a.outline_m + 0.01) AS frontier1,
         a.view_m2 / a.area_m2 AS view1, b.view_m2 / b.area_m2 AS view2, a.clutter AS clutter1, b.clutter AS clutter2
  FROM indoor_border e
  JOIN indoor_part a ON a.round = e.round AND a.id = e.part1
  JOIN indoor_part b ON b.round = e.round AND b.id = e.part2
  JOIN indoor_map m ON m.map_id = a.map_id
  JOIN indoor_crowding c ON c.map_id = a.map_id;

CREATE OR REPLACE MODEL absorbing AS (border_shape);
CREATE OR REPLACE MODEL merging AS (border_shape);

------------------------------------------------------------------------------------------------------------------------
-- 3. Place types

CREATE OR REPLACE TEMPLATE place_shape AS
  SELECT p.type, s.hallway, s.outside, s.area_m2, s.view_width_m, s.doors, s.hallway_doors, s.exits_m, s.clutter,
         s.unseen, s.length_m / s.breadth_m AS elongation, s.view_length_m / s.view_width_m AS view_elongation,
         s.doors - s.hallway_doors AS doors_to_rooms, s.doors / (s.outline_m + 1) AS door_density,
         s.frontier_m / (s.outline_m + 0.01) AS frontier
  FROM place p JOIN indoor_part s ON s.place_id = p.id;

CREATE OR REPLACE MODEL place_types AS (place_shape);

------------------------------------------------------------------------------------------------------------------------
-- From labels to parts

DROP TABLE IF EXISTS temp.member;
CREATE TEMP TABLE member (region_id INTEGER PRIMARY KEY, part_id INTEGER NOT NULL);
CREATE INDEX temp.member_by_part ON member (part_id);
DROP TABLE IF EXISTS temp.passage_belief;
CREATE TEMP TABLE passage_belief (id INTEGER PRIMARY KEY, map_id, region1, region2, width_m, divides, door);
DROP TABLE IF EXISTS temp.region_belief;
CREATE TEMP TABLE region_belief (id INTEGER PRIMARY KEY, hallway, outside);
-- Pairs of parts to join, or of regions before the first round.
DROP TABLE IF EXISTS temp.joining;
CREATE TEMP TABLE joining (a, b);

-- What lies between two parts, once from each side.
DROP TABLE IF EXISTS temp.contact;
CREATE TEMP TABLE contact (
  part1 INTEGER, part2 INTEGER, passages, open_m, widest_m, wall_m, mean_p, least_p, most_p, door_p, sight_m4,
  PRIMARY KEY (part1, part2));

-- Inserting a round's number here carries out the joins, then measures the new parts and their borders:
-- those with a passage if `parts` is 'connected', and those of small parts if it is 'small'.
-- CROSS JOIN fixes the order of the loops, which SQLite cannot judge on tables that were just filled.
DROP TABLE IF EXISTS temp.new_round;
CREATE TEMP TABLE new_round (round, parts);
CREATE TEMP TRIGGER begin_round AFTER INSERT ON new_round BEGIN
  REPLACE INTO member
  SELECT region_id, component
  FROM connected_components((SELECT graph(a, b) FROM joining)) CROSS JOIN member ON part_id = node;
  DELETE FROM joining;

  DELETE FROM contact;
  INSERT INTO contact
  SELECT min(a.part_id, b.part_id), max(a.part_id, b.part_id),
         count(width_m), total(width_m), coalesce(max(width_m), 0), total(wall_m),
         coalesce(sum(divides * width_m) / sum(width_m), 1), coalesce(min(divides), 1), coalesce(max(divides), 1),
         coalesce(max(door), 0), total(m4)
  FROM (SELECT region1, region2, width_m, 0 AS wall_m, divides, door, 0 AS m4 FROM passage_belief
        UNION ALL
        SELECT region1, region2, NULL, length_m, NULL, NULL, 0 FROM member CROSS JOIN shared_wall ON region1 = region_id
        UNION ALL
        SELECT region1, region2, NULL, 0, NULL, NULL, m4 FROM member CROSS JOIN sight ON region1 = region_id) c
  CROSS JOIN member a ON a.region_id = c.region1 CROSS JOIN member b ON b.region_id = c.region2
  WHERE a.part_id <> b.part_id GROUP BY 1, 2 HAVING count(width_m) OR total(wall_m);
  INSERT INTO contact
  SELECT part2, part1, passages, open_m, widest_m, wall_m, mean_p, least_p, most_p, door_p, sight_m4 FROM contact;

  INSERT INTO indoor_part (round, id, map_id, regions, area_m2, outline_m, frontier_m, clearance_m, x, y,
                           var_x, var_y, cov_xy, hallway, outside, clutter, unseen,
                           view_m2, view_length_m, view_width_m)
  SELECT new.round, part_id, map_id, count(*), total_m2, sum(wall_m + frontier_m), sum(frontier_m), max(clearance_m),
         x, y, sum(share * (var_x + pow(mean_x - x, 2))), sum(share * (var_y + pow(mean_y - y, 2))),
         sum(share * (cov_xy + (mean_x - x) * (mean_y - y))),
         sum(share * hallway), sum(share * outside), sum(share * clutter), sum(share * unseen),
         sum(share * view_m2), sum(share * view_length_m), sum(share * view_width_m)
  FROM (SELECT *, area_m2 / total_m2 AS share
        FROM (SELECT part_id, sum(area_m2) AS total_m2,
                     sum(area_m2 * mean_x) / sum(area_m2) AS x, sum(area_m2 * mean_y) / sum(area_m2) AS y
              FROM member CROSS JOIN region ON id = region_id GROUP BY part_id)
        CROSS JOIN member USING (part_id) CROSS JOIN region ON id = region_id CROSS JOIN region_belief USING (id))
  GROUP BY part_id;

  UPDATE indoor_part SET (doors, hallway_doors, exits_m) = (
    SELECT total(door_p), total(door_p * n.hallway), total(open_m)
    FROM contact JOIN indoor_part n ON n.round = new.round AND n.id = part2 WHERE part1 = indoor_part.id)
  WHERE round = new.round;

  INSERT INTO indoor_border
  SELECT new.round, part1, part2, NULL, passages, open_m, widest_m, wall_m, mean_p, least_p, most_p, door_p,
         (SELECT coalesce(min(mean_p), 1) FROM contact o WHERE o.part1 = c.part1 AND o.part2 <> c.part2),
         sight_m4 / a.area_m2 / min(b.area_m2, 25),
         -- How nearly the two together fill a rectangle.
         (a.area_m2 + b.area_m2) / (12 * sqrt(
           (w * a.var_x + (1 - w) * (b.var_x + w * dx * dx)) * (w * a.var_y + (1 - w) * (b.var_y + w * dy * dy))
           - pow(w * a.cov_xy + (1 - w) * (b.cov_xy + w * dx * dy), 2))),
         (a.regions + b.regions) / (a.area_m2 + b.area_m2),
         a.hallway_doors - door_p * b.hallway, b.hallway_doors - door_p * a.hallway
  FROM (SELECT contact.*, a.area_m2 / (a.area_m2 + b.area_m2) AS w, a.x - b.x AS dx, a.y - b.y AS dy
        FROM contact CROSS JOIN indoor_part a ON a.round = new.round AND a.id = part1
                     CROSS JOIN indoor_part b ON b.round = new.round AND b.id = part2) c
  CROSS JOIN indoor_part a ON a.round = new.round AND a.id = part1
  CROSS JOIN indoor_part b ON b.round = new.round AND b.id = part2
  WHERE (a.area_m2, a.id) < (b.area_m2, b.id)
    AND CASE new.parts WHEN 'connected' THEN passages > 0 WHEN 'small' THEN a.area_m2 < 2.5 END;

  -- Annotated maps say which borders truly divide.
  UPDATE indoor_part SET true_place = t.place
  FROM (SELECT part_id, place, max(area_m2)
        FROM (SELECT part_id, place, sum(area_m2) AS area_m2
              FROM member JOIN annotation ON primitive_id = region_id JOIN region ON id = region_id GROUP BY 1, 2)
        GROUP BY part_id) t
  WHERE round = new.round AND id = t.part_id;
  UPDATE indoor_border SET divides = (SELECT true_place FROM indoor_part WHERE round = new.round AND id = part1)
                           <> (SELECT true_place FROM indoor_part WHERE round = new.round AND id = part2)
  WHERE round = new.round;
END;

-- A part joins at most one larger part in a round, so a sliver in a doorway cannot bridge two rooms.
-- `gain` is the odds that the join is right, over the harm if it is wrong. That is greatest when a whole room,
-- with an entrance of its own, would vanish into something much larger.
DROP VIEW IF EXISTS temp.best_join;
CREATE TEMP VIEW best_join AS
  SELECT part1, part2, sum(p) AS any_p,
         max(p) / (1 - max(p) + 1e-9) / (1 + min(a.area_m2 / 4, 1) * (1 - a.hallway) * min(0.3 + a.hallway_doors, 1)
                                             * sqrt(b.area_m2 / a.area_m2)) AS gain
  FROM belief_indoor_border_divides e
  JOIN indoor_part a ON a.round = e.round AND a.id = part1 JOIN indoor_part b ON b.round = e.round AND b.id = part2
  WHERE e.round = (SELECT max(round) FROM new_round) AND label = 0 GROUP BY part1;

------------------------------------------------------------------------------------------------------------------------
-- The procedure, for the maps in map_in_hand

--map 10 setting = 'indoor'
--simulate buildings --count 700
--train UPDATE region SET type = a.type FROM annotation a WHERE primitive_id = id;
--train UPDATE passage SET type = a.type FROM annotation a WHERE primitive_id = id;
--train LEARN doorways WITH (method = 'boosting', bins = 32, learning_rate = 0.4, penalty = 2, iterations = 100);
--train UPDATE region SET type = NULL;
--train UPDATE passage SET type = NULL;
INFER doorways WHERE map_id IN (SELECT m.map_id FROM map_in_hand m);

-- A cell that is known has no beliefs.
INSERT INTO passage_belief
SELECT id, map_id, region1, region2, width_m,
       coalesce(sum(p * (label IN ('door', 'wall'))), type IN ('door', 'wall')),
       coalesce(sum(p * (label = 'door')), type = 'door')
FROM map_in_hand JOIN passage USING (map_id) LEFT JOIN belief_passage_type USING (id) GROUP BY id;
INSERT INTO region_belief
SELECT id, coalesce(sum(p * (label = 'hallway')), type = 'hallway'),
       coalesce(sum(p * (label = 'outside')), type = 'outside')
FROM map_in_hand JOIN region USING (map_id) LEFT JOIN belief_region_type USING (id) GROUP BY id;
INSERT INTO indoor_map (map_id) SELECT map_id FROM map_in_hand;
UPDATE indoor_map SET usual_door_m = d.width_m
FROM (SELECT map_id, exp(sum(pow(door, 4) * ln(width_m + 0.05)) / (1 + sum(pow(door, 4)))) AS width_m
      FROM passage_belief GROUP BY map_id) d
WHERE d.map_id = indoor_map.map_id;

INSERT INTO member SELECT id, id FROM region_belief;
INSERT INTO joining SELECT region1, region2 FROM passage_belief WHERE divides < 0.02;

-- On real maps `doorways` errs more than on its own training maps. Noise on its odds teaches `merging` to doubt it.
--train UPDATE passage_belief SET divides = divides * odds / (1 - divides + divides * odds),
--train                           door = door * odds / (1 - divides + divides * odds)
--train FROM (SELECT id AS key, exp(2.5 * (sin(id * 12.9898) + sin(id * 78.233))) AS odds FROM passage_belief)
--train WHERE key = id;

-- The surest joins go first, so that the doubtful ones are judged between nearly whole places.
INSERT INTO new_round VALUES (1, 'connected');
--train LEARN merging WITH (method = 'boosting', bins = 32);
INFER merging WHERE round = 1 HIDING (indoor_border.divides);
INSERT INTO joining SELECT part1, part2 FROM best_join WHERE gain > 3;

INSERT INTO new_round VALUES (2, 'connected');
INFER merging WHERE round = 2 HIDING (indoor_border.divides);
INSERT INTO joining SELECT part1, part2 FROM best_join WHERE gain > 2;

INSERT INTO new_round VALUES (3, 'connected');
--train LEARN merging WITH (method = 'boosting', bins = 32);
INFER merging WHERE round = 3 HIDING (indoor_border.divides);
INSERT INTO joining SELECT part1, part2 FROM best_join WHERE gain > 1.5;

-- A scrap may surely belong to some neighbour without it being clear to which.
INSERT INTO new_round VALUES (4, 'small');
--train LEARN absorbing WHERE round = 4 WITH (method = 'boosting', bins = 32);
INFER absorbing WHERE round = 4 HIDING (indoor_border.divides);
INSERT INTO joining SELECT part1, part2 FROM best_join WHERE any_p > 0.45;
REPLACE INTO member
SELECT region_id, component
FROM connected_components((SELECT graph(a, b) FROM joining)) CROSS JOIN member ON part_id = node;
DELETE FROM joining;

-- The user has the last word. New floor goes with the pinned floor that the model joined it to.
UPDATE member SET part_id = -pin.place_id
FROM (SELECT part_id, place_id, pinned, max(area_m2)
      FROM (SELECT part_id, place_id, pinned, sum(area_m2) AS area_m2
            FROM region_memory JOIN member USING (region_id) JOIN region ON id = region_id GROUP BY 1, 2, 3)
      GROUP BY part_id) pin
WHERE pin.part_id = member.part_id AND pinned AND region_id NOT IN (SELECT region_id FROM region_memory);
UPDATE member SET part_id = -place_id FROM region_memory m WHERE m.region_id = member.region_id AND pinned;
INSERT INTO new_round VALUES (5, NULL);

-- A part and a remembered place that overlap each other most are the same place.
DROP TABLE IF EXISTS temp.heir;
CREATE TEMP TABLE heir AS
  SELECT part_id, place_id, type, name, pinned
  FROM (SELECT part_id, place_id, max(m.type) AS type, max(name) AS name, max(pinned) AS pinned,
               row_number() OVER (PARTITION BY part_id ORDER BY max(pinned) DESC, sum(area_m2) DESC) AS for_part,
               row_number() OVER (PARTITION BY place_id ORDER BY max(pinned) DESC, sum(area_m2) DESC) AS for_place
        FROM region_memory m JOIN member USING (region_id) JOIN region ON id = region_id GROUP BY 1, 2)
  WHERE for_part = 1 AND for_place = 1;
UPDATE indoor_part SET place_id = n.place_id
FROM (SELECT id, coalesce(heir.place_id, last_id + row_number() OVER (PARTITION BY heir.place_id ORDER BY id)) AS place_id
      FROM indoor_part LEFT JOIN heir ON part_id = id,
           (SELECT coalesce(max(id), 0) AS last_id
            FROM (SELECT seq AS id FROM sqlite_sequence WHERE name = 'place' UNION SELECT place_id FROM region_memory))
      WHERE round = 5) n
WHERE round = 5 AND indoor_part.id = n.id;
UPDATE primitive SET place_id = indoor_part.place_id FROM member, indoor_part
WHERE region_id = primitive.id AND round = 5 AND indoor_part.id = part_id;
INSERT INTO place (id, map_id, x, y, area_m2, type, name)
SELECT place_id, map_id, x, y, area_m2, heir.type, heir.name
FROM (SELECT place_id, p.map_id, x, y, sum(area_m2) AS area_m2, max(clearance_m)
      FROM member JOIN region r ON r.id = region_id JOIN primitive p ON p.id = region_id GROUP BY place_id)
LEFT JOIN heir USING (place_id);

--train UPDATE place SET type = iif(place.area_m2 < 1.2, 'outside', t.type) FROM (
--train   SELECT place_id, type, max(area_m2) AS most FROM (
--train     SELECT place_id, a.type, sum(area_m2) AS area_m2
--train     FROM annotation a JOIN region r ON r.id = primitive_id JOIN primitive p ON p.id = primitive_id
--train     GROUP BY 1, 2)
--train   GROUP BY place_id) t
--train WHERE id = t.place_id;
--train LEARN place_types WITH (method = 'boosting', bins = 32);
-- Losing a room is worse than keeping a fan of rays.
--train UPDATE rs_weight SET value = value - 1.5
--train WHERE (template, labels, feature) = ('place_shape', '["outside"]', 'bias');
INFER place_types WHERE map_id IN (SELECT m.map_id FROM map_in_hand m);

-- Floor seen through a window is no place, nor is a pocket behind furniture.
UPDATE primitive SET place_id = NULL WHERE place_id IN (SELECT id FROM inferred_place WHERE type = 'outside');
DELETE FROM place WHERE id IN (SELECT id FROM inferred_place WHERE type = 'outside');
DELETE FROM inferred_place WHERE id NOT IN (SELECT id FROM place);
DELETE FROM belief_place_type WHERE id NOT IN (SELECT id FROM place);

-- Where two places meet, a passage connects them, unless it is a crack or likely a hole in the wall.
INSERT INTO connector (id, map_id, place1, place2, type, x, y, width_m)
SELECT b.id, b.map_id, min(r1.place_id, r2.place_id), max(r1.place_id, r2.place_id),
       iif(b.width_m < 2.2 AND b.door > 0.05, 'door', 'opening'), p.x, p.y, b.width_m
FROM passage_belief b
JOIN primitive p ON p.id = b.id JOIN primitive r1 ON r1.id = b.region1 JOIN primitive r2 ON r2.id = b.region2
WHERE r1.place_id <> r2.place_id AND b.divides - b.door < max(b.door, 0.5) AND (b.width_m > 0.55 OR b.door > 0.5);

-- Each door is also an object, which belongs to the room rather than the hallway.
INSERT INTO object (id, map_id, type, place_id, x, y, yaw, width_m)
SELECT c.id, c.map_id, 'door', iif(p.type = 'room', place1, place2), c.x, c.y, yaw, c.width_m
FROM map_in_hand JOIN connector c USING (map_id) JOIN passage USING (id) JOIN inferred_place p ON p.id = place1
WHERE c.type = 'door';
UPDATE connector SET object_id = id WHERE map_id IN (SELECT map_id FROM map_in_hand) AND type = 'door';
UPDATE primitive SET object_id = id
WHERE id IN (SELECT object_id FROM map_in_hand JOIN connector USING (map_id));
