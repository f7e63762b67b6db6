-- Scores each pair of EdgeBoxes' parameters in object_proposal against the true boxes, and lists the best first.
--
--   rsmap map photos/ -o photos.db --proposal-trials 30
--   rsmap sql photos.db -c "IMPORT 'boxes.csv' INTO true_box"
--   rsmap sql photos.db tune_proposals.sql

-- `image` is a name in camera_frame. The corners are in pixels.
CREATE TABLE IF NOT EXISTS true_box (image TEXT, x1 REAL, y1 REAL, x2 REAL, y2 REAL);
.parameter default boxes 100

-- An object scores the intersection over union of its best proposal, times a weight that falls from 1 at the first rank
-- to 0 after the last that counts. An object without any proposal scores 0.
DROP TABLE IF EXISTS proposal_fit;
CREATE TABLE proposal_fit AS
  SELECT image, box, alpha, beta, coalesce(max(iou * (1 - (rank - 1.0) / :boxes)), 0) AS weighted_iou,
         coalesce(max(iou), 0) AS best_iou
  FROM (SELECT *, shared / (areas - shared) AS iou FROM (
    SELECT t.image, t.rowid AS box, tried.alpha, tried.beta, rank,
           1.0 * max(0, min(p.x2, t.x2) - max(p.x1, t.x1)) * max(0, min(p.y2, t.y2) - max(p.y1, t.y1)) AS shared,
           (p.x2 - p.x1) * (p.y2 - p.y1) + (t.x2 - t.x1) * (t.y2 - t.y1) AS areas
    FROM true_box t JOIN camera_frame f ON f.name = t.image
    JOIN (SELECT DISTINCT map_id, alpha, beta FROM object_proposal JOIN camera_frame ON id = frame_id) tried
      USING (map_id)
    LEFT JOIN object_proposal p ON (p.frame_id, p.alpha, p.beta) = (f.id, tried.alpha, tried.beta) AND rank <= :boxes))
  GROUP BY box, alpha, beta;

-- Images count alike, or one crowded image would decide for all.
SELECT alpha, beta, avg(iou) AS weighted_iou, avg(recall) AS recall, sum(objects) AS objects
FROM (SELECT alpha, beta, avg(weighted_iou) AS iou, avg(best_iou > 0.5) AS recall, count(*) AS objects
      FROM proposal_fit GROUP BY 1, 2, image)
GROUP BY 1, 2 ORDER BY 3 DESC LIMIT 10;
