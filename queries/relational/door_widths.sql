-- Which gaps in a wall are doors, in buildings whose doors have widths that no training building has shown.
--
--   gap (id INTEGER PRIMARY KEY, building, hallway, split, width_m, door)   split is 'train' or 'test'
--
-- Load that table, with IMPORT for example, then: rsmap sql gaps.db door_widths.sql

-- How single doors vary between buildings, between hallways, and within one. A Gaussian has one peak, so double doors
-- go with the other gaps.
CREATE TABLE prior AS
  SELECT gaussian_fit(ln(width_m), building, hallway) FILTER (WHERE single_door) AS doors,
         gaussian_fit(ln(width_m)) FILTER (WHERE NOT single_door) AS others,
         avg(single_door) AS door_share
  FROM (SELECT *, door AND width_m < 1.4 AS single_door FROM gap WHERE split = 'train');

-- Each building's own doors, found from its widths alone: training buildings too, so that they look as new ones will.
CREATE VIEW unlabelled AS
  SELECT id, building, hallway, ln(width_m) AS x, door_share, gaussian_loglik(others, ln(width_m)) AS other FROM gap, prior;
CREATE TABLE adapted AS
  SELECT building, gaussian_adapt((SELECT doors FROM prior), x, hallway, door_share, other) AS doors
  FROM unlabelled GROUP BY building;

CREATE VARIABLE gap.door BOOLEAN;

-- The raw width, with a curve and steps, so that it can take any shape.
CREATE TEMPLATE raw_width AS
  SELECT door, width_m, pow(ln(width_m), 2) AS curve, format('%.1f', min(width_m, 3)) AS step FROM gap;

-- The log odds that a gap is like the other doors of its hallway. Far from them, further makes no difference.
CREATE TEMPLATE like_other_doors AS
  SELECT g.door, max(gaussian_loglik(a.doors, u.x, u.hallway, u.door_share, u.other) - u.other, -5) AS log_odds
  FROM gap g JOIN unlabelled u ON u.id = g.id JOIN adapted a ON a.building = g.building;

CREATE MODEL raw AS (raw_width);
CREATE MODEL hierarchical AS (like_other_doors);
CREATE MODEL both AS (raw_width, like_other_doors);
LEARN raw WHERE gap.split = 'train';
LEARN hierarchical WHERE gap.split = 'train';
LEARN both WHERE gap.split = 'train';
EVALUATE raw WHERE gap.split = 'test';
EVALUATE hierarchical WHERE gap.split = 'test';
EVALUATE both WHERE gap.split = 'test';
