#include "backends/continuous/terms.hpp"

#include "backends/continuous/real_failure.hpp"

namespace rsmap::continuous {

Quadratic& Quadratic::add(const Quadratic& other, double scale) {
  value += scale * other.value;
  slope.add(other.slope, scale);
  precision.add(other.precision, scale);
  return *this;
}

Quadratic Quadratic::moved_to(const Matrix& origin) const {
  const Matrix pull = precision * origin;
  Quadratic moved = *this;
  moved.value += dot(slope, origin) - dot(pull, origin) / 2;
  moved.slope.add(pull, -1);
  return moved;
}

Terms::Terms(const Group& group, Weights weights)
    : group(group),
      weights(weights),
      all_members(group.member_count()),
      lanes(group.model, weights),
      labels_(group.discretes_of) {
  std::iota(all_members.begin(), all_members.end(), 0);
  set_labels(std::vector<int>(group.discretes.size()));
}

void Terms::set_labels(std::span<const int> labels, std::span<const int> members) {
  for (const int member : members) {
    const std::span<const int> discretes = group.discretes_of[member];
    for (size_t i = 0; i < discretes.size(); ++i) labels_[member][i] = labels[discretes[i]];
  }
}

std::span<const int> Terms::load_batch(const Point& point, std::span<const int> members) {
  const auto kernel_id = [&](int member) { return group.model.kernel_of[group.cliques[member]]; };
  int count = 1;
  while (count < Lanes::most && count < std::ssize(members) && kernel_id(members[count]) == kernel_id(members[0]))
    ++count;
  lanes.begin(group.kernel(members[0]), count);
  for (int lane = 0; lane < count; ++lane) {
    lanes.cliques()[lane] = group.cliques[members[lane]];
    int index = 0;
    for (const int real : group.reals_of[members[lane]]) lanes.unknown(index++)[lane] = point[real];
    index = 0;
    for (const int label : labels_[members[lane]]) lanes.labels(index++)[lane] = label;
  }
  return members.first(count);
}

double Terms::score(const Point& point, std::span<const int> members) {
  double total = 0;
  for_each_batch(point, members, [&](const Kernel& kernel, std::span<const int> batch) {
    lanes.run(kernel.score);
    total += std::accumulate(lanes.output(0), lanes.output(0) + batch.size(), 0.0);
  });
  return total;
}

std::vector<std::pair<int, double>> Terms::faults(const Point& point) {
  std::vector<std::pair<int, double>> found;
  for_each_batch(point, all_members, [&](const Kernel& kernel, std::span<const int> batch) {
    lanes.run(kernel.score);
    for (size_t lane = 0; lane < batch.size(); ++lane) {
      if (!std::isfinite(lanes.output(0)[lane])) found.emplace_back(batch[lane], lanes.output(0)[lane]);
    }
  });
  return found;
}

Quadratic Terms::expand_locally(const Point& point, std::span<const int> members, std::span<const int> reals) {
  const int size = static_cast<int>(reals.size());
  Quadratic result(size);
  std::vector<int> places;
  for_each_batch(point, members, [&](const Kernel& kernel, std::span<const int> batch) {
    const Derivatives& derivatives = kernel.derivatives();
    lanes.run(derivatives.tape(Curvature::gauss_newton));
    for (size_t lane = 0; lane < batch.size(); ++lane) {
      places.clear();
      for (const int real : group.reals_of[batch[lane]])
        places.push_back(static_cast<int>(std::find(reals.begin(), reals.end(), real) - reals.begin()));
      result.value += lanes.output(0)[lane];
      int output = 1;
      for (const int place : places) {
        const double slope = finite_or_zero(lanes.output(output++)[lane]);
        if (place < size) result.slope(place) += slope;
      }
      for (const auto& [a, b] : derivatives.pairs) {
        const double bend = finite_or_zero(lanes.output(output++)[lane]);
        if (places[a] < size && places[b] < size)
          result.precision(places[b], places[a]) = result.precision(places[a], places[b]) -= bend;
      }
    }
  });
  return result;
}

void Terms::add_features(const Point& point, std::span<const int> members, double share, std::span<double> totals) {
  for_each_batch(point, members, [&](const Kernel& kernel, std::span<const int> batch) {
    add_batch_features(
        kernel.score, static_cast<int>(batch.size()), [&](int lane) { return lanes.output(0)[lane]; }, share, totals);
  });
}

void refuse_score(const Group& group, int member, double score) {
  const std::string problem = std::isnan(score) ? "its score is NULL" : "its score is infinite";
  throw RealFailure(problem + (group.reals_of[member].empty() ? "" : " at the starting point, which START sets"), -1,
                    group.cliques[member]);
}

}  // namespace rsmap::continuous
