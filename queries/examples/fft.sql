-- A count over many variables: a turnstile says how many of 5,000 ticket holders came, give or take 20.
-- Each person's own habits say far fewer, so the count is pulled deep into its tail.
--   rsmap sql :memory: queries/examples/fft.sql

CREATE TABLE holder (id INTEGER PRIMARY KEY, came INTEGER, habit REAL);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
  INSERT INTO holder SELECT i, NULL, (1 + i % 4) / 10.0 FROM n;

CREATE VARIABLE holder.came BOOLEAN;
CREATE TEMPLATE habits WEIGHT 1 AS SELECT ln(iif(h.came, h.habit, 1 - h.habit)) FROM holder h;
CREATE TEMPLATE turnstile WEIGHT -0.5 USING fft AS SELECT pow((sum(h.came) - 4000) / 20.0, 2) FROM holder h;
CREATE MODEL crowd AS (habits, turnstile);
INFER crowd;

SELECT habit, round(avg(p), 4) AS came FROM holder JOIN belief_holder_came USING (id) WHERE label = 1 GROUP BY habit;
