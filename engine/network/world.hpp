#pragma once

#include <vector>

namespace rsmap {

/// A label for each variable, and their score.
struct World {
  double score = 0;
  std::vector<int> labels;
};

}  // namespace rsmap
