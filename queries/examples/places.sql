-- Learn what rooms and hallways look like on one floor, and label another.
--   rsmap sql :memory: queries/examples/places.sql

CREATE TABLE node (id INTEGER PRIMARY KEY, floor INTEGER, type TEXT, clearance_m REAL);
CREATE TABLE edge (a INTEGER, b INTEGER);
INSERT INTO node VALUES
  (1, 1, 'room', 1.9), (2, 1, 'room', 1.4), (3, 1, 'room', 1.1), (4, 1, 'hallway', 0.8), (5, 1, 'hallway', 1.0),
  (6, 1, 'hallway', 0.7), (7, 2, NULL, 2.1), (8, 2, NULL, 1.2), (9, 2, NULL, 0.9), (10, 2, NULL, 0.75);
INSERT INTO edge VALUES (1, 2), (2, 3), (3, 4), (4, 5), (5, 6), (7, 8), (8, 9), (9, 10);

CREATE DOMAIN place_type AS ('room', 'hallway');
CREATE VARIABLE node.type IN place_type;  -- a filled cell is known, a NULL cell is unknown

CREATE TEMPLATE shape AS SELECT n.type, n.clearance_m FROM node n;
CREATE TEMPLATE neighbours SYMMETRIC AS
  SELECT a.type, b.type FROM edge e JOIN node a ON a.id = e.a JOIN node b ON b.id = e.b;
CREATE MODEL places AS (shape, neighbours);

LEARN places WHERE floor = 1;
INFER places WHERE floor = 2;
SELECT id, type, round(type_p, 3) AS type_p FROM inferred_node;
