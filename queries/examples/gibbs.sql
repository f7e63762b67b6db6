-- gibbs: any region, by sampling. Twelve people who all know each other, and lean towards agreeing.
-- Run it with: rsmap sql :memory: queries/examples/gibbs.sql

CREATE TABLE person (id INTEGER PRIMARY KEY, leaning REAL, votes_yes INTEGER);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 12)
  INSERT INTO person SELECT i, (i - 5) / 4.0, NULL FROM n;
CREATE VARIABLE person.votes_yes BOOLEAN;

CREATE TEMPLATE opinion WEIGHT 1 AS SELECT p.leaning * p.votes_yes FROM person p;
CREATE TEMPLATE agreement WEIGHT 0.1 USING gibbs (samples = 20000) AS
  SELECT a.votes_yes = b.votes_yes FROM person a JOIN person b ON a.id < b.id;
CREATE MODEL vote AS (opinion, agreement);

-- The status is 'sampled', and sampling_error says how many digits to believe.
INFER vote;
SELECT id, round(p, 2) AS yes FROM belief_person_votes_yes WHERE label = 1;
