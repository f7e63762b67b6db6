-- How plain SQL becomes rows of `correction`, which the next run carries out.

CREATE TRIGGER IF NOT EXISTS place_named AFTER UPDATE OF name ON place
WHEN new.name IS NOT old.name AND (SELECT stands FROM place_memory WHERE place_id = new.id) BEGIN
  DELETE FROM correction WHERE map_id = new.map_id AND kind = 'name'
    AND (new.id IN (place_id, shown_on) OR (state = 'unmatched' AND value = new.name));
  INSERT INTO correction (map_id, kind, place_id, value, state, shown_on)
  SELECT new.map_id, 'name', new.id, new.name, 'applied', new.id WHERE new.name NOTNULL;
END;

CREATE TRIGGER IF NOT EXISTS place_typed AFTER UPDATE OF type ON place
WHEN new.type IS NOT old.type AND (SELECT stands FROM place_memory WHERE place_id = new.id) BEGIN
  DELETE FROM correction WHERE map_id = new.map_id AND kind = 'type' AND new.id IN (place_id, shown_on);
  INSERT INTO correction (map_id, kind, place_id, value, shown_on)
  SELECT new.map_id, 'type', new.id, new.type, new.id WHERE new.type NOTNULL;
END;

CREATE TRIGGER IF NOT EXISTS correction_made AFTER INSERT ON correction WHEN new.kind IN ('merge', 'split') BEGIN
  SELECT RAISE(ABORT, 'only a place that was found on a grid can be merged or split')
  WHERE NOT EXISTS (SELECT 1 FROM primitive WHERE place_id = new.place_id AND kind = 'region');
  SELECT RAISE(ABORT, 'an earlier merge or split of this place is pending: run rsmap map on the database first')
  FROM correction c
  WHERE c.id <> new.id AND c.state = 'pending' AND c.kind IN ('merge', 'split') AND 'split' IN (c.kind, new.kind)
    AND (c.place_id IN (new.place_id, new.other_id) OR c.other_id = new.place_id);
  INSERT INTO correction_floor
  SELECT new.id, place_id, geojson FROM place_memory WHERE place_id IN (new.place_id, new.other_id);
END;

-- The places of a merge or a split get their old floor back, and with it their ids.
CREATE TRIGGER IF NOT EXISTS correction_undone BEFORE DELETE ON correction BEGIN
  UPDATE place_memory SET geojson = f.geojson, run = (SELECT max(run) + 1 FROM place_memory)
  FROM correction_floor f WHERE f.correction_id = old.id AND f.place_id = place_memory.place_id;
  DELETE FROM correction_floor WHERE correction_id = old.id;
END;

CREATE TRIGGER IF NOT EXISTS label_undone AFTER DELETE ON correction BEGIN
  UPDATE place SET name = NULL WHERE old.kind = 'name' AND id = old.shown_on AND name = old.value;
  UPDATE place SET type = NULL WHERE old.kind = 'type' AND id = old.shown_on AND type = old.value;
END;

-- INSERT INTO place_merge VALUES (7, 8) makes place 8 a part of place 7.
CREATE VIEW IF NOT EXISTS place_merge AS SELECT place_id, other_id FROM correction WHERE kind = 'merge';

CREATE TRIGGER IF NOT EXISTS place_merged INSTEAD OF INSERT ON place_merge BEGIN
  SELECT RAISE(ABORT, 'a merge needs the ids of two different places of one map')
  WHERE NOT EXISTS (SELECT 1 FROM place a JOIN place b ON b.map_id = a.map_id AND b.id <> a.id
                    WHERE a.id = new.place_id AND b.id = new.other_id);
  INSERT INTO correction (map_id, kind, place_id, other_id)
  SELECT map_id, 'merge', id, new.other_id FROM place WHERE id = new.place_id;
END;

-- INSERT INTO place_split VALUES (7, x1, y1, x2, y2) cuts place 7 along that line, carried on to its walls.
CREATE VIEW IF NOT EXISTS place_split AS SELECT place_id, x1, y1, x2, y2 FROM correction WHERE kind = 'split';

CREATE TRIGGER IF NOT EXISTS place_divided INSTEAD OF INSERT ON place_split BEGIN
  SELECT RAISE(ABORT, 'a split needs the id of a place') WHERE NOT EXISTS (SELECT 1 FROM place WHERE id = new.place_id);
  INSERT INTO correction (map_id, kind, place_id, x1, y1, x2, y2)
  SELECT map_id, 'split', id, new.x1, new.y1, new.x2, new.y2 FROM place WHERE id = new.place_id;
  -- `t` is where an edge crosses the line: 0 at its first point, and 1 at its second.
  SELECT RAISE(ABORT, 'a split needs two points, in metres, of a line that runs through the place')
  FROM (SELECT total(t BETWEEN 0 AND 1) AS crossings, total(t < 0) AS behind
        FROM (SELECT (x1 * y2 - y1 * x2) / (dx * (y2 - y1) - dy * (x2 - x1)) AS t
              FROM (SELECT e.x1 - c.x1 AS x1, e.y1 - c.y1 AS y1, e.x2 - c.x1 AS x2, e.y2 - c.y1 AS y2,
                           c.x2 - c.x1 AS dx, c.y2 - c.y1 AS dy
                    FROM place_edge e, correction c WHERE e.place_id = new.place_id AND c.id = last_insert_rowid())
              WHERE (dx * y1 > dy * x1) <> (dx * y2 > dy * x2)))
  WHERE crossings = 0 AND behind % 2 = 0;
END;
