-- mcsat: sampling under hard constraints. Which of four sightings are of the same object?
-- Run it with: rsmap sql :memory: queries/examples/mcsat.sql

CREATE TABLE pair (a INTEGER, b INTEGER, likeness REAL, same INTEGER, PRIMARY KEY (a, b));
INSERT INTO pair VALUES (1, 2, 3, NULL), (1, 3, -0.5, NULL), (1, 4, -3, NULL),
  (2, 3, 2.5, NULL), (2, 4, -2, NULL), (3, 4, 0.5, NULL);
CREATE VARIABLE pair.same BOOLEAN;

CREATE TEMPLATE alike WEIGHT 1 AS SELECT p.likeness * p.same FROM pair p;
CREATE TEMPLATE transitive HARD USING mcsat AS
  SELECT ab.same + bc.same + ac.same <> 2
  FROM pair ab JOIN pair bc ON bc.a = ab.b JOIN pair ac ON ac.a = ab.a AND ac.b = bc.b;
CREATE MODEL sightings AS (alike, transitive);

-- 1 and 3 look unalike, but both look like 2, so they are probably the same.
INFER sightings;
SELECT a, b, round(p, 2) AS same FROM belief_pair_same WHERE label = 1;
