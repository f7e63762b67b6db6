-- Gives each landmark the category of the place that it stands in, where that is fairly sure.

--map 81 id IN (SELECT map_id FROM spatiogram_request) AND id IN (SELECT map_id FROM region) AND id IN (SELECT map_id FROM category_request UNION SELECT map_id FROM category_evidence) AND setting = 'indoor'

UPDATE terrain_landmark SET category = iif(c.category_p > 0.7, c.category, NULL)
FROM nearest_neighbours((SELECT points(id, x, y, 1e4 * map_id) FROM primitive
                         WHERE map_id IN map_in_hand AND kind = 'region' AND place_id NOTNULL), 1,
                        (SELECT points(id, x, y, 1e4 * map_id) FROM terrain_landmark WHERE map_id IN map_in_hand))
JOIN primitive r ON r.id = b JOIN inferred_place_category c ON c.id = r.place_id
WHERE terrain_landmark.id = a;
