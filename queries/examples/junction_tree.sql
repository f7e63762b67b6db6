-- junction_tree: a loopy group of cliques, solved exactly as one region. Colouring the map of Australia.
-- Run it with: rsmap sql :memory: queries/examples/junction_tree.sql

CREATE TABLE state (name TEXT PRIMARY KEY, colour TEXT);
INSERT INTO state VALUES ('WA', 'red'), ('NT', NULL), ('SA', NULL), ('Q', NULL), ('NSW', NULL), ('V', NULL);
CREATE TABLE border (a TEXT, b TEXT);
INSERT INTO border VALUES ('WA', 'NT'), ('WA', 'SA'), ('NT', 'SA'), ('NT', 'Q'), ('SA', 'Q'), ('SA', 'NSW'),
  ('SA', 'V'), ('Q', 'NSW'), ('NSW', 'V');
CREATE DOMAIN colour AS ('red', 'green', 'blue');
CREATE VARIABLE state.colour IN colour;

CREATE TEMPLATE differ HARD USING junction_tree AS
  SELECT a.colour <> b.colour FROM border e JOIN state a ON a.name = e.a JOIN state b ON b.name = e.b;
CREATE MODEL colouring AS (differ);

-- Only two colourings are left, and in both Queensland and Victoria are red.
INFER colouring;
SELECT name, round(p, 3) AS red FROM belief_state_colour WHERE label = 'red';

INFER colouring SAMPLES 3;
SELECT rank, group_concat(name || ' ' || label, ', ') AS world FROM world_state_colour GROUP BY rank;
