CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE files (
  id INTEGER PRIMARY KEY,
  path TEXT NOT NULL,
  language INTEGER NOT NULL,
  status INTEGER NOT NULL,
  stamp INTEGER NOT NULL,
  hash INTEGER NOT NULL,
  bytes INTEGER NOT NULL,
  lines INTEGER NOT NULL,
  problem TEXT,
  rank REAL NOT NULL,
  community INTEGER,
  role INTEGER NOT NULL,
  -- A hash of its edges, loose names and reads, so that an unchanged resolution is not written again.
  resolution INTEGER
);
-- Files to resolve. A mark is committed with the change that causes it, so a killed sync loses nothing.
CREATE TABLE dirty (file INTEGER PRIMARY KEY);
CREATE TABLE facts (file INTEGER PRIMARY KEY, slots BLOB NOT NULL, interface BLOB NOT NULL, bodies BLOB NOT NULL);
CREATE TABLE passages (file INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE scip (file INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE manifests (path TEXT PRIMARY KEY, essence TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE symbols (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL COLLATE NOCASE,
  qualified TEXT NOT NULL,
  kind INTEGER NOT NULL,
  parent INTEGER,
  line INTEGER NOT NULL,
  end_line INTEGER NOT NULL,
  comment_line INTEGER NOT NULL,
  signature TEXT NOT NULL,
  doc TEXT NOT NULL,
  flags INTEGER NOT NULL
);
-- Each distinct name once: small enough to scan for parts and typos.
CREATE TABLE names (name TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TABLE edges (
  file INTEGER, source INTEGER, line INTEGER, target INTEGER, kind INTEGER, confidence INTEGER NOT NULL,
  -- 0 for any override, -1 for none, else the class of the receiver.
  dispatch INTEGER NOT NULL,
  PRIMARY KEY (file, source, line, target, kind)
) WITHOUT ROWID;
CREATE TABLE unresolved (
  source INTEGER, line INTEGER, name TEXT,
  -- The rest of an UnresolvedSite, encoded.
  details BLOB,
  PRIMARY KEY (source, line, name, details)
) WITHOUT ROWID;
CREATE TABLE reads (file INTEGER, key INTEGER, names INTEGER NOT NULL, PRIMARY KEY (file, key)) WITHOUT ROWID;
CREATE TABLE offers (key INTEGER, file INTEGER, PRIMARY KEY (key, file)) WITHOUT ROWID;

-- Which files hold a term. Terms are hashes, so no user's text ever reaches a MATCH.
CREATE VIRTUAL TABLE search USING fts5 (terms, content = '', contentless_delete = 1, detail = none, tokenize = ascii);
