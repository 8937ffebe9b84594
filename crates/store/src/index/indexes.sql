-- Built after the first load, which is several times faster than keeping them up during it.
CREATE INDEX symbols_by_name ON symbols (name);
-- It holds every column of an edge, so that listing uses never reads the table.
CREATE INDEX edges_by_target ON edges (target, confidence, dispatch);
CREATE INDEX unresolved_by_name ON unresolved (name);
CREATE INDEX dependencies_by_key ON dependencies (key, names);
CREATE INDEX pending_wiring ON wiring (file) WHERE joined IS NULL;
CREATE INDEX wiring_with_routes ON wiring (file) WHERE route_count > 0;

INSERT OR IGNORE INTO names SELECT name FROM symbols ORDER BY name;
CREATE TRIGGER name_added AFTER INSERT ON symbols BEGIN
  INSERT OR IGNORE INTO names VALUES (new.name);
END;
CREATE TRIGGER name_removed AFTER DELETE ON symbols BEGIN
  DELETE FROM names WHERE name = old.name COLLATE BINARY
    AND NOT EXISTS (SELECT 1 FROM symbols WHERE name = old.name AND name = old.name COLLATE BINARY);
END;
