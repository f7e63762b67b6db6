-- exact: small cliques, as tables. An alarm rings: was it a burglar or an earthquake?
-- Run it with: rsmap sql :memory: queries/examples/exact.sql

CREATE TABLE night (id INTEGER PRIMARY KEY, burglary INTEGER, earthquake INTEGER, alarm INTEGER);
INSERT INTO night VALUES (1, NULL, NULL, 1), (2, NULL, 1, 1), (3, NULL, NULL, 0);
CREATE VARIABLE night.burglary BOOLEAN;
CREATE VARIABLE night.earthquake BOOLEAN;
CREATE VARIABLE night.alarm BOOLEAN;

CREATE TABLE rings (burglary INTEGER, earthquake INTEGER, p REAL);
INSERT INTO rings VALUES (0, 0, 0.001), (0, 1, 0.29), (1, 0, 0.94), (1, 1, 0.95);

CREATE TEMPLATE rarity WEIGHT 1 AS
  SELECT ln(iif(n.burglary, 0.001, 0.999)), ln(iif(n.earthquake, 0.002, 0.998)) FROM night n;
CREATE TEMPLATE cause WEIGHT 1 USING exact AS
  SELECT ln(iif(n.alarm, r.p, 1 - r.p)) FROM night n, rings r
  WHERE r.burglary = n.burglary AND r.earthquake = n.earthquake;
CREATE MODEL alarm AS (rarity, cause);

INFER alarm;
-- 0.374 on the first night. On the second an earthquake explains the alarm away.
SELECT id AS night, round(p, 3) AS burglary FROM belief_night_burglary WHERE label = 1;
