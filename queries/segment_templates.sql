-- What a cloud's segments look like, alone and in pairs. A model includes this once it has made cloud_segment.type a
-- variable. Nothing here depends on where a segment is, which way it faces, or how dense the sensor's points are.

CREATE OR REPLACE TEMPLATE segment_shape AS
  SELECT type, shape, height_m, bottom_m, top_m, top_m - bottom_m AS tall_m, length_m, width_m, normal_z, axis_z,
    thickness_m, coalesce(radius_m, 1) AS radius_m, ln(1 + whole_m) AS whole,
    fine_linear, fine_planar, fine_scattered, fine_level, fine_upright,
    middle_linear, middle_planar, middle_scattered, middle_level, middle_upright,
    coarse_linear, coarse_planar, coarse_scattered, coarse_level, coarse_upright,
    column_top_m, column_bottom_m, column_fill, column_run_m, ground_seen, crowding,
    ln(1 + cluster_length_m) AS cluster_length, ln(1 + cluster_width_m) AS cluster_width,
    cluster_bottom_m, cluster_top_m, cluster_scattered
  FROM cloud_segment;

-- The lower of the two comes first, so that a crown can be on a trunk, and a trunk on the ground.
CREATE OR REPLACE TEMPLATE segment_links AS
  SELECT a.type, b.type, l.gap_m, l.contact, l.steepness, l.parallel, l.offset_m, l.unlike
  FROM cloud_link l JOIN cloud_segment a ON a.id = l.a JOIN cloud_segment b ON b.id = l.b;
