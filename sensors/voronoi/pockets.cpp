#include "voronoi/pockets.hpp"

#include <opencv2/imgproc.hpp>

#include "voronoi/blobs.hpp"

namespace rsmap::sensors {
namespace {

constexpr float largest_pocket_m2 = 12;

constexpr int deepest_contact_cells = 12;

void measure_contacts(const cv::Mat1i& labels, cv::Rect box, int label, int first_pocket, Pocket& pocket) {
  for (int y = box.y; y < box.br().y; ++y) {
    for (int x = box.x; x < box.br().x; ++x) {
      if (labels(y, x) != label) continue;
      for (const cv::Point& move : four_moves) {
        int gap = 0;
        int met = 0;
        while (gap <= deepest_contact_cells && (met = sample(labels, cv::Point(x, y) + (gap + 1) * move)) == 0) ++gap;
        if (met == 0 || met >= first_pocket) continue;
        Pocket::Contact& contact = pocket.regions[met];
        contact.length_m += cell_m;
        contact.gap_m2 += gap * cell_m * cell_m;
      }
    }
  }
}

/// Adds the pockets among the cells of one shade.
void add_pockets(cv::Mat1b mask, VoronoiGraph& graph, std::vector<Pocket>& pockets) {
  cv::Mat1i& labels = graph.labels;
  mask.setTo(0, labels != 0);
  const int first_pocket = static_cast<int>(graph.regions.size());
  const size_t earlier = pockets.size();
  const cv::Rect inside(FloorPlan::margin + 1, FloorPlan::margin + 1, labels.cols - 2 * FloorPlan::margin - 2,
                        labels.rows - 2 * FloorPlan::margin - 2);
  std::vector<cv::Rect> boxes;
  Blobs(morph(mask, cv::MORPH_OPEN, 2), true, false).paint(labels, [&](const Blobs::Blob& blob) {
    const float area_m2 = blob.area * cell_m * cell_m;
    if (area_m2 > largest_pocket_m2 || (blob.box & inside) != blob.box) return 0;
    pockets.push_back({blob.centre, area_m2});
    boxes.push_back(blob.box);
    return first_pocket + static_cast<int>(pockets.size()) - 1;
  });
  for (size_t i = earlier; i < pockets.size(); ++i) {
    const int label = first_pocket + static_cast<int>(i);
    const cv::Rect around = (boxes[i - earlier] - cv::Point(6, 6) + cv::Size(12, 12)) & cv::Rect({}, labels.size());
    cv::Mat1i nearby = labels(around);
    // Gives back the corners that the opening took.
    grow_labels(nearby, mask(around), 2, label);
    measure_contacts(labels, around, label, first_pocket, pockets[i]);
    // The furniture's own thin front.
    grow_labels(nearby, morph(nearby > 0, cv::MORPH_CLOSE, 1), 2, label);
  }
}

}  // namespace

std::vector<Pocket> label_hidden_floor(const OccupancyGrid& grid, const FloorPlan& plan, VoronoiGraph& graph) {
  cv::Mat1i& labels = graph.labels;
  cv::Mat1b mask;
  cv::subtract(plan.bare, plan.space, mask);
  grow_labels(labels, morph(mask, cv::MORPH_OPEN, 2), cvRound(1.5F * cells_per_m));
  grow_labels(labels, mask, 2);

  mask.release();

  std::vector<Pocket> pockets;
  for (const uchar shade : {unknown_cell, faint_cell}) {
    add_pockets(plan.resample(grid.cells(plan.window) == shade, 0.5), graph, pockets);
  }
  return pockets;
}

}  // namespace rsmap::sensors
