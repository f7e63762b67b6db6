-- Splits sentences into phrases: the CoNLL-2000 chunking task, as a linear-chain CRF.
--
--   token (id INTEGER PRIMARY KEY, sentence, word, pos, chunk)
--
-- A sentence's tokens have consecutive ids. chunk is B-NP, I-NP, O and so on, or NULL where it is to be found.
-- Load that table, with IMPORT for example, then: rsmap sql text.db chunking.sql

CREATE DOMAIN chunk_tag AS SELECT DISTINCT chunk FROM token WHERE chunk IS NOT NULL ORDER BY 1;
CREATE VARIABLE token.chunk IN chunk_tag;

-- The usual 19 features. Each text becomes one indicator for each value; past a sentence's end a word is NULL, which is
-- an indicator too, and empty within a pair.
CREATE TEMPLATE context AS
  SELECT t.chunk,
    l2.word AS word_l2, l1.word AS word_l1, t.word, r1.word AS word_r1, r2.word AS word_r2,
    format('%s %s', l1.word, t.word) AS words_l, format('%s %s', t.word, r1.word) AS words_r,
    l2.pos AS pos_l2, l1.pos AS pos_l1, t.pos, r1.pos AS pos_r1, r2.pos AS pos_r2,
    format('%s %s', l2.pos, l1.pos) AS pair_l2, format('%s %s', l1.pos, t.pos) AS pair_l1,
    format('%s %s', t.pos, r1.pos) AS pair_r1, format('%s %s', r1.pos, r2.pos) AS pair_r2,
    format('%s %s %s', l2.pos, l1.pos, t.pos) AS triple_l,
    format('%s %s %s', l1.pos, t.pos, r1.pos) AS triple,
    format('%s %s %s', t.pos, r1.pos, r2.pos) AS triple_r
  FROM token t
  LEFT JOIN token l2 ON l2.id = t.id - 2 AND l2.sentence = t.sentence
  LEFT JOIN token l1 ON l1.id = t.id - 1 AND l1.sentence = t.sentence
  LEFT JOIN token r1 ON r1.id = t.id + 1 AND r1.sentence = t.sentence
  LEFT JOIN token r2 ON r2.id = t.id + 2 AND r2.sentence = t.sentence;

CREATE TEMPLATE transition AS
  SELECT a.chunk, b.chunk FROM token a JOIN token b ON b.id = a.id + 1 AND b.sentence = a.sentence;

CREATE MODEL chunker AS (context, transition);

-- Most words occur with one or two tags, so weights for the pairs that occur are a sixteenth of all.
LEARN chunker WITH (features = 'seen', prior_variance = 0.5);
INFER chunker MAP;
