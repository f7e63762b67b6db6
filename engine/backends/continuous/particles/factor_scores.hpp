#pragma once

#include <deque>

#include "backends/continuous/particles/gaussian_part.hpp"
#include "backends/continuous/particles/proposal.hpp"

namespace rsmap::continuous {

/// All that the rounds of one fit share.
struct Setting {
  const Group& group;
  Weights weights;
  const Layout& layout;
  Reduction reduction = Reduction::sum;
  /// For the discrete variables that are not free.
  std::vector<int> labels;
  /// For each free one, a score for each label.
  std::vector<std::vector<double>> fields;
  std::deque<GaussianPart> parts;
};

/// Scores factors at particles.
class FactorScores {
 public:
  /// There is a cloud for each node.
  FactorScores(const Setting& setting, const std::vector<Cloud>& clouds)
      : setting_(setting), clouds_(clouds), lanes_(setting.group.model, setting.weights) {}

  /// Adds the factor's score to `scores`, for each particle of one node. The others stand at their entries of `chosen`.
  void add(const Layout::Factor& factor, int node, std::span<const int> chosen, std::span<double> scores);

 private:
  struct Batch {
    int node;
    int first;
    std::span<const int> chosen;
    std::span<double> scores;
  };

  void fill(int real, const Batch& batch, double* values) const;
  void add_member(int member, const Batch& batch);
  void add_part(const GaussianPart& part, const Batch& batch);

  const Setting& setting_;
  const std::vector<Cloud>& clouds_;
  Lanes lanes_;
  std::vector<double> displacements_;
};

}  // namespace rsmap::continuous
