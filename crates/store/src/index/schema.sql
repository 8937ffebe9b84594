-- An enum is stored as its position. A symbol's id holds its file's id and its slot.

CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE files (
  id INTEGER PRIMARY KEY,
  path TEXT NOT NULL,
  language INTEGER NOT NULL,
  status INTEGER NOT NULL,
  role INTEGER NOT NULL,
  stamp INTEGER NOT NULL,
  hash INTEGER NOT NULL,
  bytes INTEGER NOT NULL,
  lines INTEGER NOT NULL,
  -- What went wrong in extracting it, and in resolving it.
  problem TEXT,
  fault TEXT,
  -- Where a symbolic link leads, if that is inside the root.
  link TEXT,
  rank REAL NOT NULL DEFAULT 0,
  community INTEGER
);
CREATE TABLE manifests (path TEXT PRIMARY KEY, summary TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE facts (
  file INTEGER PRIMARY KEY,
  slots BLOB NOT NULL,
  interface BLOB NOT NULL,
  -- Last, so that reading an interface does not read its pages.
  bodies BLOB NOT NULL
);
CREATE TABLE scip (file INTEGER PRIMARY KEY, document BLOB NOT NULL);

CREATE TABLE symbols (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL COLLATE NOCASE,
  qualified TEXT NOT NULL,
  kind INTEGER NOT NULL,
  parent_slot INTEGER,
  line INTEGER NOT NULL,
  end_line INTEGER NOT NULL,
  comment_line INTEGER NOT NULL,
  signature TEXT NOT NULL,
  doc TEXT NOT NULL,
  is_test_case INTEGER NOT NULL,
  is_in_test INTEGER NOT NULL,
  is_declaration INTEGER NOT NULL,
  is_protocol INTEGER NOT NULL,
  namespace_length INTEGER NOT NULL DEFAULT 0
);
-- Each distinct name once: small enough to scan for parts and typos.
CREATE TABLE names (name TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TABLE resolutions (
  file INTEGER PRIMARY KEY,
  -- A hash of the whole resolution, so that an unchanged one is not written again.
  digest INTEGER NOT NULL,
  unknown_calls INTEGER NOT NULL
);
CREATE TABLE edges (
  file INTEGER,
  source INTEGER,
  line INTEGER,
  target INTEGER,
  kind INTEGER,
  confidence INTEGER NOT NULL,
  -- 0 for any override, 1 for none, else the class of the receiver.
  dispatch INTEGER NOT NULL,
  -- The rule of a framework that made it, if one did.
  rule TEXT,
  PRIMARY KEY (file, source, line, target, kind)
) WITHOUT ROWID;
-- All the unresolved sites of one name in one file are one row.
CREATE TABLE unresolved (
  file INTEGER,
  name TEXT,
  sites BLOB NOT NULL,
  PRIMARY KEY (file, name)
) WITHOUT ROWID;

-- What the rules of frameworks found in a file.
CREATE TABLE wiring (
  file INTEGER PRIMARY KEY,
  -- A hash of the part that other files see.
  offers INTEGER NOT NULL,
  -- A hash of the routes and edges that it came to, or null while it has yet to be joined.
  joined INTEGER,
  route_count INTEGER NOT NULL DEFAULT 0,
  unknown_routes BLOB,
  data BLOB NOT NULL
);

CREATE TABLE dependencies (
  file INTEGER,
  key INTEGER,
  names INTEGER NOT NULL,
  PRIMARY KEY (file, key)
) WITHOUT ROWID;
CREATE TABLE providers (key INTEGER, file INTEGER, PRIMARY KEY (key, file)) WITHOUT ROWID;
-- Files to resolve. A mark is committed with its cause, so a killed sync loses nothing.
CREATE TABLE dirty (file INTEGER PRIMARY KEY);

CREATE TABLE passages (file INTEGER PRIMARY KEY, data BLOB NOT NULL);
-- Two inverted indexes, whose rowids are files. Their tokens are hashes, so no user's text ever
-- reaches a MATCH.
CREATE VIRTUAL TABLE terms USING fts5 (
  tokens, content = '', contentless_delete = 1, detail = none, tokenize = ascii
);
CREATE VIRTUAL TABLE mentions USING fts5 (
  tokens, content = '', contentless_delete = 1, detail = none, tokenize = ascii
);
CREATE VIRTUAL TABLE mention_tokens USING fts5vocab (mentions, instance);
