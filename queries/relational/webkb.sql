-- The kind of each page on a university's web site, learned from other universities: the WebKB task.
--
--   page (url PRIMARY KEY, university, kind)
--   has_word (page, word)
--   link (source, target)
--
-- Load those tables, with IMPORT for example, then: rsmap sql pages.db webkb.sql

CREATE INDEX has_word_by_page ON has_word (page, word);
CREATE DOMAIN page_kind AS SELECT DISTINCT kind FROM page WHERE kind IS NOT NULL ORDER BY 1;
CREATE VARIABLE page.kind IN page_kind;

CREATE TEMPLATE kinds AS SELECT kind FROM page;
CREATE TEMPLATE words AS SELECT p.kind, feature(w.word, 1) FROM page p JOIN has_word w ON w.page = p.url;

-- Linked pages mostly differ: students point to courses, and projects to their members. So each ordered pair of kinds
-- has a weight of its own.
CREATE TEMPLATE links AS
  SELECT a.kind, b.kind FROM link JOIN page a ON a.url = link.source JOIN page b ON b.url = link.target
  WHERE a.url <> b.url;

CREATE MODEL words_alone AS (kinds, words);
CREATE MODEL relational AS (kinds, words, links);

EVALUATE words_alone FOLDS BY university WITH (prior_variance = 0.1);
EVALUATE relational FOLDS BY university WITH (prior_variance = 0.1);
