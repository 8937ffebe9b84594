-- Version 1. A hash is of a text, so what is stored under it outlives edits, moves and rebuilds.

-- The version of each file whose passages are in `places`.
CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, version INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS places (
  path TEXT,
  line INTEGER,
  end_line INTEGER NOT NULL,
  hash INTEGER NOT NULL,
  PRIMARY KEY (path, line)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS vectors (
  model TEXT NOT NULL,
  hash INTEGER NOT NULL,
  -- When a place last had this text, to within a day.
  used INTEGER NOT NULL,
  -- 32-bit floats, or null if the model refused the text.
  vector BLOB,
  UNIQUE (model, hash)
);

CREATE TABLE IF NOT EXISTS summaries (
  id INTEGER PRIMARY KEY,
  path TEXT NOT NULL,
  qualified TEXT NOT NULL,
  hash INTEGER NOT NULL,
  model TEXT NOT NULL,
  text TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS summaries_by_hash ON summaries (hash);
-- Its rowids are those of `summaries`.
CREATE VIRTUAL TABLE IF NOT EXISTS summary_words USING fts5 (text, tokenize = 'porter unicode61');

PRAGMA user_version = 1;
