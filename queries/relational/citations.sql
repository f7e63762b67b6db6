-- The topic of each paper in a citation network, from a few labels for each topic: Cora, Citeseer and their like.
--
--   paper (id INTEGER PRIMARY KEY, split, topic)   split is 'train', 'val', 'test' or anything else
--   has_word (paper, word)
--   cites (a, b)                                   each link once
--
-- Load those tables, with IMPORT for example, then: rsmap sql papers.db citations.sql
-- Only the topics of 'train' are ever seen. Tune the numbers marked below on 'val', and then score 'test' once.

CREATE INDEX has_word_by_paper ON has_word (paper, word);
CREATE TABLE degree (paper INTEGER PRIMARY KEY, links INTEGER);
INSERT INTO degree
  SELECT id, count(*) FROM (SELECT id FROM paper UNION ALL SELECT a FROM cites UNION ALL SELECT b FROM cites) GROUP BY id;

-- A few labelled papers use few words. So each paper also gets the words of the papers on which short random walks
-- from it end, with less from those that everyone cites.
CREATE TABLE nearby_word (paper INTEGER, word, weight REAL, PRIMARY KEY (paper, word)) WITHOUT ROWID;
INSERT INTO nearby_word
  SELECT walk.source, has_word.word, sum(walk.p * sqrt(1.0 * own.links / other.links)) AS weight
  FROM random_walks((SELECT graph(a, b) FROM (SELECT a, b FROM cites UNION ALL SELECT id, id FROM paper)), 0.1) walk
  CROSS JOIN degree own ON own.paper = walk.source
  CROSS JOIN degree other ON other.paper = walk.node
  CROSS JOIN has_word ON has_word.paper = walk.node
  WHERE walk.p > 0.001
  GROUP BY 1, 2 HAVING weight > 0.02;

CREATE DOMAIN topic AS SELECT DISTINCT topic FROM paper WHERE split = 'train' ORDER BY 1;
CREATE VARIABLE paper.topic IN topic;

-- 1. What the words near a paper say about it. Rare words may count for more, and each paper's vector has length 1.
-- The words then share a unit, so they are not standardised.
UPDATE nearby_word SET weight = weight * pow(rarity, 1 /* tune: rarity */)
FROM (SELECT word AS own, ln((SELECT count(*) FROM paper) * 1.0 / count(*)) AS rarity FROM has_word GROUP BY word)
WHERE word = own;
UPDATE nearby_word SET weight = weight / length
FROM (SELECT paper AS own, sqrt(sum(weight * weight)) AS length FROM nearby_word GROUP BY paper)
WHERE paper = own AND length > 0;
CREATE TEMPLATE nearby_words AS
  SELECT p.topic, feature(w.word, w.weight) FROM paper p JOIN nearby_word w ON w.paper = p.id;
CREATE MODEL by_nearby_words AS (nearby_words);
LEARN by_nearby_words WHERE split = 'train' WITH (standardise = 0, prior_variance = 3 /* tune: nearby */);
INFER by_nearby_words HIDING (paper.topic);
CREATE TABLE opinion AS SELECT id AS paper, label, p, 'nearby' AS words FROM belief_paper_topic;

-- 2. Linked papers agree, the more so if they have few other links.
CREATE TEMPLATE opinions WEIGHT 1 AS
  SELECT ln(o.p) FROM paper p JOIN opinion o ON o.paper = p.id WHERE p.topic = o.label;
CREATE TEMPLATE links WEIGHT 2 /* tune: links */ AS
  SELECT (a.topic = b.topic) / pow((da.links - 1) * (db.links - 1), 0.25)
  FROM cites JOIN paper a ON a.id = cites.a JOIN paper b ON b.id = cites.b
  JOIN degree da ON da.paper = a.id JOIN degree db ON db.paper = b.id;
CREATE MODEL citations AS (opinions, links);
INFER citations HIDING (paper.topic WHERE split IS NOT 'train');

-- 3. Self-training: with a guess for every paper, there is enough to learn what each paper's own words say.
CREATE TABLE guess (paper INTEGER PRIMARY KEY, topic);
INSERT INTO guess SELECT id, topic FROM inferred_paper;
CREATE VARIABLE guess.topic IN topic;
CREATE TEMPLATE own_words AS
  SELECT g.topic, feature(w.word, 1) FROM guess g JOIN has_word w ON w.paper = g.paper;
CREATE MODEL by_own_words AS (own_words);
LEARN by_own_words WITH (prior_variance = 0.02 /* tune: own */);
INFER by_own_words HIDING (guess.topic);
INSERT INTO opinion SELECT paper, label, p, 'own' FROM belief_guess_topic;
INFER citations HIDING (paper.topic WHERE split IS NOT 'train');

-- 4. Once more, from the better guesses.
UPDATE guess SET topic = better.topic FROM inferred_paper better WHERE better.id = paper;
LEARN by_own_words WITH (prior_variance = 0.02 /* tune: own */);
INFER by_own_words HIDING (guess.topic);
DELETE FROM opinion WHERE words = 'own';
INSERT INTO opinion SELECT paper, label, p, 'own' FROM belief_guess_topic;
INFER citations HIDING (paper.topic WHERE split IS NOT 'train');

EVALUATE citations HIDING (paper.topic WHERE split IS NOT 'train') SCORING (split = 'val');
