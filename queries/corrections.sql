-- Turns a user's corrections into annotations, which `rsmap train` learns from. A name teaches nothing.

--map 90 id IN (SELECT map_id FROM correction WHERE kind <> 'name') AND id IN (SELECT map_id FROM region)

-- A place that was merged, split or given a type is taken to be right as it now stands.
INSERT OR IGNORE INTO annotation (primitive_id, type, place)
SELECT r.id, p.type, p.id
FROM map_in_hand JOIN inferred_place p USING (map_id) JOIN primitive r ON r.place_id = p.id AND r.kind = 'region'
WHERE p.id IN (SELECT place_id FROM correction WHERE kind <> 'name' UNION SELECT other_id FROM correction);

-- Floor that the user called 'outside' is in no place.
INSERT OR IGNORE INTO annotation (primitive_id, type, place)
SELECT id, 'outside', 0
FROM map_in_hand JOIN region USING (map_id) JOIN region_memory m ON m.region_id = id WHERE m.type = 'outside';

-- Where the model's own label fits what the user said, it stays: they did not say whether a gap is between furniture.
-- The passage along a split has a known type and no measurements, so it is left out.
INSERT OR IGNORE INTO annotation (primitive_id, type)
SELECT p.id, CASE WHEN a.place = b.place THEN iif(i.type = 'furniture', 'furniture', 'open')
                  ELSE iif(i.type = 'wall' OR 0 IN (a.place, b.place), 'wall', 'door') END
FROM map_in_hand JOIN passage p USING (map_id) LEFT JOIN inferred_passage i ON i.id = p.id
JOIN annotation a ON a.primitive_id = p.region1 JOIN annotation b ON b.primitive_id = p.region2
WHERE p.type IS NULL;
