-- Three models of a topological map whose nodes have noisy evidence about their class: untrained smoothing, a GraphSPN,
-- and a CRF that also looks at the graph's shape. The class 'DW' is a doorway, and 'CR' a corridor.
--
--   node (id INTEGER PRIMARY KEY, building, graph, x, y, placeholder, class)
--   edge (a INTEGER, b INTEGER)                    listed from both ends
--   evidence (node_id INTEGER, class, likelihood)  a row for each class, or none for a placeholder
--
-- Load those tables and run this file. Then: EVALUATE crf FOLDS BY building WITH (learn_method = 'likelihood')

CREATE UNIQUE INDEX edge_by_ends ON edge (a, b);
CREATE DOMAIN node_class AS ('DW', 'CR', '1PO', '2PO', 'LO', 'LAB', 'BA', 'KT', 'MR', 'UT');
CREATE VARIABLE node.class IN node_class;

CREATE TEMPLATE observed WEIGHT 1 AS
  SELECT ln(e.likelihood) FROM node n JOIN evidence e ON e.node_id = n.id WHERE n.class = e.class;

------------------------------------------------------------------------------------------------------------------------
-- Potts smoothing

CREATE TEMPLATE alike WEIGHT 1.5 AS
  SELECT a.class = b.class FROM node a JOIN edge e ON e.a = a.id JOIN node b ON b.id = e.b WHERE e.a < e.b;

CREATE MODEL potts AS (observed, alike);

------------------------------------------------------------------------------------------------------------------------
-- The GraphSPN: paths of one, two, three and five nodes. A row that has a node twice is left out.

CREATE TEMPLATE one USING spn AS SELECT class FROM node;
CREATE TEMPLATE two USING spn AS
  SELECT a.class, b.class FROM node a JOIN edge ab ON ab.a = a.id JOIN node b ON b.id = ab.b;
CREATE TEMPLATE three USING spn AS
  SELECT a.class, b.class, c.class
  FROM node a JOIN edge ab ON ab.a = a.id JOIN node b ON b.id = ab.b
              JOIN edge bc ON bc.a = b.id JOIN node c ON c.id = bc.b;
CREATE TEMPLATE five USING spn (decompositions = 5) AS
  SELECT a.class, b.class, c.class, d.class, e.class
  FROM node a JOIN edge ab ON ab.a = a.id JOIN node b ON b.id = ab.b
              JOIN edge bc ON bc.a = b.id JOIN node c ON c.id = bc.b AND c.id <> a.id
              JOIN edge cd ON cd.a = c.id JOIN node d ON d.id = cd.b AND d.id <> b.id
              JOIN edge de ON de.a = d.id JOIN node e ON e.id = de.b AND e.id <> c.id;

CREATE MODEL graph_spn AS (observed, one, two, three, five);

------------------------------------------------------------------------------------------------------------------------
-- The CRF. Each building lacks some kinds of room, so all rooms share their weights.

-- `shared` counts the neighbours that both ends have.
CREATE TABLE link AS
  SELECT e.a, e.b, sqrt(pow(a.x - b.x, 2) + pow(a.y - b.y, 2)) AS length_m,
         a.placeholder OR b.placeholder AS unexplored,
         (SELECT count(*) FROM edge p JOIN edge q ON q.a = e.b AND q.b = p.b WHERE p.a = e.a) AS shared
  FROM edge e JOIN node a ON a.id = e.a JOIN node b ON b.id = e.b;
CREATE INDEX link_by_a ON link (a);

-- `sides` is how many groups a node's neighbours fall into without it: two, for a doorway.
CREATE TABLE surroundings (id INTEGER PRIMARY KEY, degree, length_m, shared, sides, near);
INSERT INTO surroundings
SELECT a, count(*), avg(length_m), avg(shared),
       (SELECT count(DISTINCT component) FROM connected_components((
          SELECT graph(p.b, q.b) FROM edge p LEFT JOIN edge q
            ON q.a = p.b AND q.b IN (SELECT b FROM edge WHERE a = link.a)
          WHERE p.a = link.a))),
       (SELECT count(DISTINCT q.b) FROM edge p JOIN edge q ON q.a = p.b WHERE p.a = link.a)
FROM link GROUP BY a;

CREATE TEMPLATE trusted AS
  SELECT ln(e.likelihood) AS log_likelihood FROM node n JOIN evidence e ON e.node_id = n.id WHERE n.class = e.class;

CREATE TEMPLATE doorway_shape AS
  SELECT n.placeholder, 'of ' || min(s.degree, 6) AS degree, 'of ' || min(s.sides, 3) AS sides, s.length_m, s.shared,
         s.near
  FROM node n JOIN surroundings s ON s.id = n.id WHERE n.class = 'DW';
CREATE TEMPLATE corridor_shape AS
  SELECT n.placeholder, s.degree, s.near FROM node n JOIN surroundings s ON s.id = n.id WHERE n.class = 'CR';

CREATE TEMPLATE same_place AS
  SELECT l.unexplored, l.length_m, 'of ' || min(l.shared, 2) AS shared
  FROM node a JOIN link l ON l.a = a.id JOIN node b ON b.id = l.b
  WHERE l.a < l.b AND a.class = b.class AND a.class <> 'DW';
CREATE TEMPLATE beside_doorway AS
  SELECT l.unexplored, 'of ' || min(l.shared, 2) AS shared, 'CR' IN (a.class, b.class) AS corridor
  FROM node a JOIN link l ON l.a = a.id JOIN node b ON b.id = l.b
  WHERE l.a < l.b AND (a.class = 'DW') <> (b.class = 'DW');
CREATE TEMPLATE open_to_corridor AS
  SELECT l.unexplored
  FROM node a JOIN link l ON l.a = a.id JOIN node b ON b.id = l.b
  WHERE l.a < l.b AND (a.class = 'CR') <> (b.class = 'CR') AND 'DW' NOT IN (a.class, b.class);

CREATE MODEL crf AS (trusted, doorway_shape, corridor_shape, same_place, beside_doorway, open_to_corridor);
